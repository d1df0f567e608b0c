"""The sentence over the panels and the rule beside them are true of the step that is shown."""

from pathlib import Path

import numpy as np
import pytest

import gd_lab
from gd_lab.scenes import update_rule
from gd_lab.text.narration import narration
from gd_lab.ui.page_table import PAGES
from tests.scenes.test_scenes import experiment

RUNS = [f"preset={name}" for name in ("first", "zigzag", "diverges", "too-slow", "sgd")]
RUNS += ["rule=momentum&eta=0.1&epochs=80", "solver=sgd&eta=0.9&epochs=1"]


@pytest.mark.parametrize("query", RUNS)
def test_each_sentence_is_borne_out_by_the_rows(query):
    run = experiment(query)
    record, x, y = run.record, run.problem.x[:, 0], run.problem.y
    sentences, which = narration(run)

    def cost(theta):
        return np.mean((theta[0] + theta[1] * x - y) ** 2)

    least, first = cost(np.polyfit(x, y, 1)[::-1]), cost(record.path[0])
    for i, old, new in list(zip(which, record.before, record.path, strict=True))[1:-1]:
        past_the_floor = cost(new - 1e-4 * (new - old)) < cost(new)
        claims = {
            "lands higher": cost(new) > cost(old) and past_the_floor,
            "lands lower": cost(new) < cost(old) and past_the_floor,
            "steps downhill": cost(new) < cost(old),
            "steps are shorter": cost(new) < cost(old)
            and np.hypot(*(new - old)) < np.hypot(*(record.path[1] - record.path[0])),
            "Almost": cost(new) < 1.011 * least,
            "better than": cost(new) < first,
            "worse than": cost(new) > first,
        }
        assert [true for words, true in claims.items() if words in sentences[i]] == [True]
    assert ("has reached" in sentences[which[-1]]) == (record.outcome == "converged")


@pytest.mark.parametrize("query", RUNS)
def test_the_numbers_in_the_rule_add_up(query):
    run = experiment(query)
    numbers = [each["values"][1:] for each in update_rule.numbers(run)]
    for row in update_rule.explanation(run)["sums"][1:]:
        new, old, eta, direction = (numbers[cell["number"]] for cell in row[1::2])
        assert new == pytest.approx(old - eta * direction)


def test_the_early_scene_is_the_one_that_the_bare_address_opens_on():
    script = (Path(gd_lab.__file__).parent / "player/first_scene.js").read_text(encoding="utf-8")
    assert f'descend: "{PAGES[0].opens_on}"' in script
