"""Gradient descent, in numpy alone. Begin reading at `descent.py`.

>>> from gd_core.datasets import line
>>> data = line()
>>> run = descend(Problem(data.x, data.y), rate=decay(5, 50), batch_size=1, epochs=50, seed=42)
>>> run.outcome, run.theta.round(4)
('converged', array([3.7746, 3.3004]))
"""

from gd_core.advice.diagnosis import Advice, diagnose
from gd_core.auto.plan import Plan
from gd_core.auto.tuning import tune
from gd_core.descent import descend
from gd_core.landscape.formula import Formula
from gd_core.objective import Function, Objective
from gd_core.problem import Problem
from gd_core.run import Run
from gd_core.schedules import constant, decay, invscaling

__all__ = [
    "Advice",
    "Formula",
    "Function",
    "Objective",
    "Plan",
    "Problem",
    "Run",
    "constant",
    "decay",
    "descend",
    "diagnose",
    "invscaling",
    "tune",
]
