import pytest

from gd_lab.settings import TABLE
from gd_lab.settings.presets import PRESETS
from gd_lab.ui.page_table import PAGES


def test_it_opens_on_a_run_that_converges(page):
    shown = page()
    assert "Converged" in shown.text
    assert "ŷ = 3.812 + 3.239 x" in shown.text
    assert len(shown.scene["panels"]) == 3
    assert shown.url == {}


@pytest.mark.parametrize("name", [page.name for page in PAGES])
@pytest.mark.parametrize("query", ["", "solver=svd", "preset=diverges", "data=houses&rule=adam"])
def test_every_page_draws_a_scene(page, name, query):
    shown = page(query, name)
    assert shown.scene["panels"]
    assert not shown.error


@pytest.mark.parametrize(
    ("preset", "said"),
    [
        ("svd", "Solved exactly: ŷ = 3.812 + 3.239 x"),
        ("sgd", "ŷ = 3.775 + 3.3 x"),
        ("minibatch", "ŷ = 3.805 + 3.254 x"),
        ("insurance", "it is 19.88, and the optimum is 19.99"),
        ("too-slow", "far too small"),
        ("zigzag", "zigzags"),
        ("diverges", "Diverged"),
    ],
)
def test_an_example_says_how_it_ended(page, preset, said):
    assert said in page().choose("preset", preset).text


@pytest.mark.parametrize("preset", ["too-slow", "zigzag", "diverges", "insurance"])
def test_the_fix_button_makes_the_run_converge(page, preset):
    assert "Converged" in page(f"preset={preset}").press("Fix").text


def test_examples_have_plain_titles(page):
    assert not set(page().app.selectbox("preset").options) & set(PRESETS)


@pytest.mark.parametrize(
    ("query", "shown", "hidden"),
    [
        ("solver=batch", {"schedule", "eta", "epochs"}, {"t0", "t1", "batch"}),
        ("solver=sgd", {"t0", "t1", "epochs"}, {"eta", "batch"}),
        ("solver=minibatch&eta=0.1", {"eta", "batch"}, {"t0", "t1"}),
        ("solver=svd", {"data", "solver"}, {"schedule", "eta", "t0", "batch", "epochs"}),
    ],
)
def test_the_sidebar_has_only_what_the_solver_uses(page, query, shown, hidden):
    controls = page(query).controls
    assert shown <= controls
    assert not hidden & controls


def test_a_typed_rate_goes_into_the_url_with_the_scaling_in_use(page):
    assert page("data=insurance").type("eta", "0.3").url == {
        "data": "insurance",
        "eta": "0.3",
        "scale": "on",
    }


def test_a_late_request_with_the_url_before_does_not_undo_a_change(page):
    shown = page("data=line").type("epochs", "40")
    shown.app.query_params.clear()
    assert shown.run().url == {"epochs": "40"}


def test_the_slider_and_the_box_show_one_rate(page):
    eta = page().type("eta", "0.123").live["eta"]
    assert eta["text"] == eta["stops"][eta["index"]] == "0.123"


def test_a_bad_value_in_a_link_is_named_and_the_rest_stay(page):
    shown = page("eta=-1&solver=sgd&epochs=7")
    assert "eta must be a positive number" in shown.error
    assert shown.url == {"solver": "sgd", "epochs": "7"}
    assert shown.scene["readout"][0]["after"] == " of 700"


def test_a_bad_value_in_a_box_is_named_and_the_old_one_stays(page):
    shown = page("epochs=30").type("epochs", "2.5")
    assert "epochs must be a whole number from 1 to 2,000,000" in shown.error
    assert shown.live["epochs"]["text"] == "30"


@pytest.mark.parametrize(
    "name", [name for name in TABLE if name not in ("sheet", "lesson", "attempt", "pin")]
)
def test_nonsense_for_any_setting_gets_a_message(page, name):
    assert "nonsense" in page(f"{name}=nonsense").error


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("solver=sgd&epochs=2000000", "limited to 2,000,000 steps"),
        ("rows=1000000" + "&x=0" * 50, "over the limit of 25,000,000 numbers"),
        ("rows=2&holdout=0.9", "fewer than two"),
        ("data=houses&x=0&x=1&degree=3", "needs a single x"),
    ],
)
def test_a_link_that_asks_too_much_is_refused_with_a_way_on(page, query, cause):
    shown = page(query, "more_features")
    assert cause in shown.error
    assert shown.press("Reset").scene["panels"]


def test_predictions_are_the_published_ones(page):
    shown = page("preset=sgd")
    assert ["0", "3.7746", "3.8116"] in shown.tables
    assert shown.tables[-1][::2] == ["2", "10.289"]
    assert shown.type("at", "1").tables[-1][::2] == ["1", "7.0505"]


def test_the_table_runs_from_the_start_to_the_exact_answer(page):
    rows = page("preset=insurance").tables
    assert rows[1][:3] == ["0", "1.9472", "0.67428"]
    assert float(rows[1][3]) == 5903.2
    assert rows[11][0] == "10,000"
    assert [*map(float, rows[11][1:4])] == [19.88, 3.4163, 625.37]
    assert rows[12][0] == "exact"
    assert rows[12][4:] == ["35.37", "0.8333"]


def test_standardising_is_said_and_one_switch_undoes_it(page):
    shown = page("data=far")
    assert "x was standardised" in shown.text
    assert "long and narrow" in shown.choose("scale-switch", False).text


def test_presenting_drops_the_sidebar_and_keeps_the_rate_in_reach(page):
    shown = page().press("Present")
    assert shown.url == {"preset": "first", "present": "1"}
    assert not shown.controls
    assert "Diverged" in shown.type("eta", "0.5").text
