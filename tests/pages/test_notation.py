import json
import re

import pytest

from gd_core import tune
from gd_lab import export, lessons
from gd_lab.runs.experiment import experiment_on
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query

OURS = re.compile(r"θ|η|\d steps?\b|[Ss]tep \d")


def all_text(shown):
    widgets = [*shown.app.selectbox, *shown.app.text_input, *shown.app.button]
    widgets = [each for each in widgets if each.key != "notation"]
    parts = [[w.label, w.help, getattr(w, "options", "")] for w in widgets]
    everything = [shown.text, shown.tables, shown.live, shown.scene, parts]
    return re.sub(
        r'"(bdata|track)": "[^"]*"|"θ\w+":', "", json.dumps(everything, ensure_ascii=False)
    )


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("descend", "preset=diverges"),
        ("descend", "solver=sgd&rule=adam&penalty=lasso&eta=0.1&epochs=3&surface=on"),
        ("descend", "data=exam&scale=on&penalty=ridge"),
        ("compare", "data=line"),
        ("learning_rate", "t0=5&t1=50"),
        ("more_features", "data=houses&penalty=ridge"),
        ("your_data", "data=insurance"),
        ("landscapes", "preset=valley&eta=0.6"),
        *[
            ("lessons", f"lesson={name}&stage={stage}")
            for name in lessons.load()[0]
            for stage in ("question", "answer", "challenge")
        ],
    ],
)
def test_no_page_has_our_letters_left(page, name, query):
    assert not OURS.findall(all_text(page(f"{query}&notation=wb", name)))


def test_only_words_change(page):
    ours, theirs = (page(f"preset=batch{more}") for more in ("", "&notation=wb"))
    numbers = [
        re.findall(r'"bdata": "[^"]*"', json.dumps(s.scene["panels"])) for s in (ours, theirs)
    ]
    assert numbers[0] == numbers[1]
    assert ours.tables[1:] == theirs.tables[1:]
    assert theirs.tables[0][:4] == ["iteration", "intercept b", "slope w", "J"]
    assert [each["label"] for each in theirs.scene["readout"]] == ["iteration", "α", "b", "w", "J"]
    assert theirs.scene["panels"][0]["title"].endswith("ŷ = w·x + b")
    assert theirs.live["epochs"]["label"] == "Iterations"


def test_an_epoch_of_many_steps_is_not_called_an_iteration(page):
    shown = page("preset=sgd&notation=wb")
    assert shown.live["epochs"]["label"] == "Epochs"
    assert "5,000 iterations" in shown.text
    assert "50 epochs" in shown.text


def test_several_weights_are_numbered(page):
    names = [row[0] for row in page("data=houses&notation=wb", "more_features").tables]
    assert [name.split()[0] for name in names if re.match("[bw]", name)][:3] == ["b", "w₁", "w₂"]


@pytest.mark.parametrize("names", ["θ,η", "step,cost", "epoch,ηλικία"])
def test_the_names_of_columns_are_left_alone(page, names):
    axes = page(f"table={names};1,3;2,5;4,8&notation=wb").scene["panels"][0]["layout"]
    assert [axes[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == names.split(",")


def test_a_courses_example_sets_the_notation_and_the_next_example_keeps_it(page):
    shown = page("preset=batch").choose("preset", "ng-houses")
    assert "price = 100 + 200 × size" in shown.text
    assert shown.choose("preset", "sgd").url == {"preset": "sgd", "notation": "wb"}


def test_gerons_rates_open_side_by_side_and_leave_no_pins_behind(page):
    shown = page("preset=batch").choose("preset", "geron-rates")
    runs = [row[0] for row in shown.scene["explanation"]["table"][1:]]
    assert runs == ["η = 0.5 ✗", "η = 0.1", "η = 0.02"]
    assert shown.choose("preset", "batch").url == {"preset": "batch"}


def test_the_cost_is_in_view_with_its_formula(page):
    assert page("data=line").app.selectbox("cost").label == "Cost: (1/m) Σ (ŷ − y)²"
    assert "y ln ŷ" in page("data=exam").text


def test_each_number_of_the_start_has_its_box(page):
    shown = page("data=line")
    assert shown.type("start-1", "2").url["start"] == "0.4967,2"
    assert shown.type("start", "3,4").url["start"] == "3,4"
    assert "a number in each box" in shown.type("start", "1,2,3").error
    assert shown.type("start", "").url["start"] == "0.4967,4"
    assert "start" not in shown.type("start-1", "").url
    assert shown.press("Zeros").url["start"] == "0,0"
    assert "start" not in shown.press("Random").url
    boxes = page("data=houses&notation=wb", "more_features").app.sidebar.text_input
    assert [box.label for box in boxes] == ["Start b", *(f"w{j}" for j in "₁₂₃₄")]


@pytest.mark.parametrize(
    ("preset", "printed"),
    [
        ("ng-houses", [100.01156773, 199.99285075]),
        ("ng-logistic", [-14.222409982, 5.2812302918, 5.0781560752]),
    ],
)
def test_a_courses_example_ends_where_its_lab_does(preset, printed):
    settings = from_query(f"preset={preset}")
    problem = prepare(settings).problem
    assert tune(problem, settings.plan_for(problem))[1].theta == pytest.approx(printed, abs=1e-8)


def test_exports_follow_the_notation_and_give_the_same_numbers(capsys):
    view = from_query("preset=ng-houses&rule=momentum&epochs=20")
    run = experiment_on(prepare(view), view)
    script, table, html = (
        export.files(run, name, view)[name].decode() for name in ("a.py", "a.csv", "a.html")
    )
    assert not re.search(r"θ|η|\btheta\b|\beta\b", script)
    exec(script, {})
    said, _, numbers = capsys.readouterr().out.splitlines()[-1].partition(" = ")
    assert (said, json.loads(numbers)) == ("b, w", pytest.approx(run.theta))
    assert table.startswith("iteration,epoch,alpha,b,w,J\n")
    assert "intercept b" in html
    assert "intercept θ" not in html


def test_the_notation_goes_with_the_visitor_to_a_formula(page):
    shown = page("data=line&notation=wb").go("landscapes")
    assert shown.live["eta"]["label"] == "Learning rate α"


def test_the_values_of_a_category_are_left_alone(page):
    shown = page("table=stage,y;Step 1,3;Step 2,5;Step 1,4;Step 2,7&notation=wb")
    assert "[stage = Step 2]" in shown.text
    assert "Iteration 2" not in json.dumps(shown.scene["panels"][0])
