import json

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd_core import Formula
from gd_core.landscape.parsing import parse
from gd_lab.errors import InputError
from gd_lab.runs.landscape import every_rule, landscape_of
from gd_lab.scenes import landscape
from gd_lab.server import live_scenes
from gd_lab.settings import from_query, strictly
from gd_lab.text import landscape as words
from gd_lab.text.typeset import typeset

FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "2", "0.5", "pi", "1e-7", "1e20"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*/^"), inner).map(lambda t: f"({t[0]}){t[1]}({t[2]})")
        | st.tuples(st.sampled_from(["-", "sin", "exp", "log", "sqrt", "abs", "tan"]), inner).map(
            lambda t: f"{t[0]}({t[1]})"
        )
    ),
    max_leaves=7,
)


def shown(query):
    chosen = from_query(query)
    return landscape_of(chosen), chosen


def as_typed(pieces):
    def text(piece):
        if isinstance(piece, str):
            return piece
        if "raised" in piece:
            return f"^({as_typed(piece['raised'])})"
        return "(({})/({}))".format(*map(as_typed, piece["over"]))

    return "".join(map(text, pieces))


@given(FORMULAS)
def test_what_is_typeset_reads_back_as_the_same_function(text):
    text = f"x + {text}"
    formula, points = Formula(text), np.array([[0.7, 1.3], [-1.1, 0.4]])
    again = Formula(as_typed(typeset(parse(text)))[:300])
    ours, theirs = (each.cost(points[:, : each.d]) for each in (formula, again))
    assert np.allclose(ours, theirs, rtol=1e-4, equal_nan=True)


@settings(max_examples=60, deadline=None)
@given(FORMULAS, st.sampled_from(["plain", "adam"]), st.booleans())
def test_any_formula_is_drawn_within_the_budget_or_refused(text, rule, surface):
    texts = {"f": [text], "rule": [rule], "field": ["on"], "surface": [["off", "on"][surface]]}
    try:
        chosen = strictly(texts)
        seen = landscape_of(chosen)
    except InputError:
        return
    scene = landscape.scene(seen, chosen, "all").encode()
    assert len(scene) < 300_000
    assert "nan" not in "".join([*words.verdict(seen), *words.notes(seen)])


def test_contours_are_true():
    terrain = shown("preset=himmelblau")[0].terrain
    assert len(terrain.levels) >= 10
    for level, (x, y) in zip(terrain.levels, terrain.regions, strict=True):
        inside = (np.abs(x) < 5) & (np.abs(y) < 5)
        heights = (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2
        assert heights[inside] == pytest.approx(level, abs=0.2)


def test_the_window_holds_the_start_and_the_minima_near_it():
    terrain = shown("f=(x^2%2By-11)^2%2B(x%2By^2-7)^2&start=1,0")[0].terrain
    assert len(terrain.minima) == 4
    low, high = shown("f=x^2&start=10")[0].terrain.window.ravel()
    assert -15 < low < -10 < 10 < high < 15


@pytest.mark.parametrize(
    "query", ["preset=wave", "preset=saddle&field=on", "preset=saddle&surface=on", "f=log(x)%2By^2"]
)
def test_plotly_accepts_the_figures(query):
    for panel in landscape.scene(*shown(query), "all").panels:
        text = json.dumps([panel.backdrop + panel.traces, panel.layout], default=np.ndarray.tolist)
        traces, layout = json.loads(text.replace("currentColor", "black"))
        assert len(go.Figure(traces, layout).data) == len(traces)


def test_a_step_is_worked_out_as_the_book_has_it():
    scene = landscape.scene(*shown("f=x^2&start=10&eta=0.2&epochs=10"), "all")
    assert scene.worked_steps["by_step"][2]["lines"][1:] == [
        "At x = 6 the slope is 12.",
        "new x = old x − η · slope",
        "3.6 = 6 − 0.2 · 12",
        "f goes from 36 to 12.96.",
    ]
    tangent = scene.panels[0].tracks["tangent"]
    assert np.diff(tangent["y"][:2]) / np.diff(tangent["x"][:2]) == pytest.approx(20)


@pytest.mark.parametrize("eta", [0.05, 0.3, 0.7, 1.1])
def test_the_sentence_over_a_step_is_true_of_it(eta):
    run = shown(f"f=x^2&start=10&eta={eta}&epochs=12")[0].own
    sentences, which = words.narration(run)
    for step in range(1, 12):
        said, shrinks = sentences[which[step]], 1 - 2 * eta
        assert ("lands higher" in said) == (abs(shrinks) > 1)
        assert ("jumps across" in said) == (-1 < shrinks < 0)


def test_six_long_runs_on_rough_ground_fit_the_budget():
    seen, chosen = shown("f=sin(5x)cos(5y)&window=-9,9,-9,9&epochs=3000&field=on")
    race = every_rule(chosen, seen.plan)
    assert len(landscape.scene(landscape_of(race), race, "all").encode()) < 300_000


@pytest.mark.parametrize("edit", [["eta", "0.001"], ["start", "2,1"]])
def test_a_drag_keeps_the_view_and_does_not_send_the_contours_again(edit):
    def panel(edits, passing):
        wanted = live_scenes.Wanted("landscapes", "f=sin(x)%2By^2", edits, passing, None, "")
        return json.loads(live_scenes.answer(wanted, None))["panels"][0]

    before, dragged, after = panel([], False), panel([edit], True), panel([edit], False)
    assert before["view"] == dragged["view"] == after["view"]
    assert dragged["backdrop"] is None
    assert before["backdrop"] == after["backdrop"] != []


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("f=(x-1)^2", "Reached a minimum at x = 1,"),
        ("f=3x-x^3", "Still falling"),
        ("f=x*y", "Still falling"),
        ("f=cos(pi x)&start=2.0000001", "Reached a minimum"),
        ("f=(x-1)^2&start=1", "Started on a minimum: the ground is level"),
        ("f=(x-50)^2", "Reached a minimum at x = 50,"),
        ("f=(x-100)^2%2B(y-50)^2", "Reached a minimum at (100, 50)"),
        ("f=exp(x^2)&start=3&eta=0.1", "the very first step is too long"),
        ("f=(y-x^2)(y-2x^2)&start=0,0", "Stuck on a saddle"),
        ("f=x^4&start=1&eta=0.1&epochs=200000", "after 200,000 steps it is at x = 0.0025"),
        ("f=1e6x^2&start=0.009&eta=1e-12&epochs=10", "Still on its way"),
    ],
)
def test_the_verdict_is_true_of_an_awkward_run(query, said):
    assert said in "".join(words.verdict(shown(query)[0]))


def test_a_race_says_when_its_runs_end_in_different_minima():
    seen, _ = shown("preset=two-dips&epochs=400&pin=eta%3D0.2&pin=rule%3Dmomentum%26eta%3D0.45")
    assert "".join(words.verdict(seen)) == (
        "Both runs get to a minimum, but not to the same one: Momentum is lowest, at f = −2.95."
    )


def test_a_curve_of_a_race_ends_where_its_run_does():
    seen, chosen = shown("f=x^2&start=1&epochs=300&linear=on&pin=eta%3D9&pin=eta%3D0.1")
    tracks = landscape.scene(seen, chosen, "all").panels[1].tracks
    assert [tracks[key]["x"].max() for key in tracks] == [seen.runs[0].steps, 300] != [300, 300]
