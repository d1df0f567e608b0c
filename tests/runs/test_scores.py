import numpy as np
import pytest
from sklearn.metrics import r2_score, root_mean_squared_error

from gd_core import Problem
from gd_lab.runs import scores


@pytest.mark.parametrize("seed", range(8))
def test_scores_of_any_theta_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(50, 9, (30, 3)), random.normal(1e4, 300, 30)
    problem = Problem(x, y, cost=("mse", "half")[seed % 2], scale=seed > 3)
    theta = problem.fit.theta + random.normal(size=4)
    cost, guesses = problem.cost(problem.from_data(theta)), theta[0] + x @ theta[1:]
    assert scores.r2(problem, cost) == pytest.approx(r2_score(y, guesses))
    assert scores.rmse(problem, cost) == pytest.approx(root_mean_squared_error(y, guesses))


@pytest.mark.parametrize("y, cost", [([0.1] * 3, 0), ([0.1] * 3, 1), ([0, 1e-90, 3e-90], 1e200)])
def test_r2_has_no_value_for_a_constant_y_or_past_the_largest_number(y, cost):
    assert np.isnan(scores.r2(Problem([1, 2, 3], y), cost))
