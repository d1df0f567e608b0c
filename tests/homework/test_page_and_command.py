import json
import subprocess
import sys
from urllib.parse import urlencode

import numpy as np
import pytest

from gd_core.datasets import line
from gd_lab.server import workbench
from tests.homework.students import Exercise, exercise, solve, standardised
from tests.pages.conftest import Page

QUERY = "cost=half&eta=0.02&epochs=40&start=0,0"
TASK = Exercise(line().x, line().y)


def command(*flags):
    call = [sys.executable, "-m", "gd_lab", "run", *(f"--{pair}" for pair in QUERY.split("&"))]
    return subprocess.run([*call, *flags], capture_output=True, encoding="utf-8", check=False)


def opened(mine, query=QUERY, name="descend"):
    return Page(f"{query}&{urlencode({'mine': str(mine)})}", name)


def names(page, panel):
    return [trace.get("name") for trace in page.scene["panels"][panel]["traces"]]


def test_the_command_gives_a_verdict_only_where_it_is_asked_for():
    mine = ("--mine", str(solve(TASK, "plus")))
    said = json.loads(command("--json", *mine).stdout)["mine"]
    assert said == {"verdict": "wrong_sign", "text": said["text"]}
    assert command(*mine).stdout.endswith(f"\n\n{said['text']}\n")
    assert "mine" not in json.loads(command("--json").stdout)


@pytest.mark.parametrize(
    ("flags", "cause"), [(("--f", "x^2+y^2", "--mine", "0,0"), "--f"), (("--mine", "1 b"), "“b”")]
)
def test_the_command_refuses_what_it_cannot_check(flags, cause):
    done = command(*flags)
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)


def test_a_link_opens_the_fold_and_draws_the_point_and_the_line():
    page = opened(solve(TASK, "b then w"))
    assert "updated one after another" in page.text
    assert "theta = theta - eta * gradient" in page.app.code[0].value
    assert "your line" in names(page, 0) and "your θ" in names(page, 1)
    page.type("mine", str(solve(TASK)))
    assert "It matches" in page.app.success[0].value
    page.type("mine", "")
    assert "mine" not in page.url and "your θ" not in names(page, 1)


def test_more_features_checks_every_coefficient():
    task = exercise(3)
    page = opened(solve(task, "twice"), task.query(), "more_features")
    assert "factor of 2" in page.text and "your θ" in names(page, 1)
    assert "intercept first, then the slopes of x0, x1, x2" in page.app.text_input("mine").label


@pytest.mark.parametrize("view", ["", "&surface=on", "&scale=on"])
@pytest.mark.parametrize("mine", ["[nan inf]", "1e300 -1e300", "1e49 -4", "1 2 3", "0 0"])
def test_any_theta_leaves_the_picture_standing(mine, view):
    page = opened(mine, QUERY + view)
    assert page.scene["panels"] and page.url["mine"] in (mine, [mine])


def test_on_standardised_x_the_point_is_drawn_in_one_place_from_either_units():
    theta = solve(TASK, x=standardised(TASK.x))
    slope = theta[1] / TASK.x.std()
    for mine in (theta, np.array([theta[0] - slope * TASK.x.mean(), slope])):
        summary = opened(mine, QUERY + "&scale=on").scene["panels"][1]["summary"]
        assert f"Your θ is at ({theta[0]:.4g}, {theta[1]:.4g})" in summary


def test_a_point_out_of_view_is_said_to_be_so():
    assert "your θ (further out)" in names(opened(solve(TASK, "plus") * 10), 1)


def test_a_mistyped_theta_stays_in_its_box_and_stays_text():
    page = opened("1 **b**")
    assert page.app.text_input("mine").value == "1 **b**"
    assert r"\*\*b\*\*" in page.app.error[0].value


def test_nothing_is_checked_without_a_theta_or_twice(monkeypatch):
    calls, check = [], workbench.check
    monkeypatch.setattr(workbench, "check", lambda *given: calls.append(1) or check(*given))
    Page(QUERY).type("eta", "0.03")
    assert not calls
    opened("1.234 5.678").run()
    assert len(calls) == 1
