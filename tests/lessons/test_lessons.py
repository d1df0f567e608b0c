import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from gd_core import tune
from gd_lab import lessons
from gd_lab.lessons import claims, load
from gd_lab.lessons.checking import attempted, faults, played
from gd_lab.scenes.stills import before_the_run
from gd_lab.server.views import VIEWS
from gd_lab.server.workbench import Workbench
from gd_lab.settings import from_query

ROOT = Path(__file__).parents[2]
BUILT_IN = sorted(path.stem for path in (ROOT / "gd_lab/lessons").glob("*.toml"))
EXAMPLE = (ROOT / "docs/lessons.md").read_text(encoding="utf-8").split("```toml")[1].split("```")[0]
ANY_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:e-?\d+)?")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GD_LAB_LESSONS", str(tmp_path))
    return tmp_path


@pytest.fixture(params=BUILT_IN)
def lesson(request):
    return load()[0][request.param]


def write(folder, old="", new="", name="mine"):
    assert old in EXAMPLE
    (folder / f"{name}.toml").write_text(EXAMPLE.replace(old, new, 1), encoding="utf-8")


def test_the_built_in_lessons_load_in_order():
    lessons, messages = load()
    assert (list(lessons), messages) == (BUILT_IN, [])
    assert len(lessons) >= 10


def test_the_claims_hold_and_only_the_solution_meets_the_challenge(lesson):
    assert faults(lesson) == []


def test_every_number_in_why_is_a_claim_a_setting_or_the_answer(lesson):
    settings = [text for texts in lesson.settings.texts.values() for text in texts]
    checked = [claim.text for claim in lesson.claims]
    backing = " ".join([*settings, *checked, *lesson.options[lesson.answer :][:1]])
    said = ANY_NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", lesson.why))
    assert set(map(float, said)) - {1} <= set(map(float, ANY_NUMBER.findall(backing)))


def test_clearing_the_controls_does_not_meet_the_challenge(lesson):
    challenge = lesson.challenge
    for count in range(1, len(challenge.controls) + 1):
        for names in combinations(challenge.controls, count):
            for settings in (challenge.settings, challenge.solution):
                assert not attempted(challenge, settings.without(*names))[0], names


@pytest.mark.parametrize(
    ("name", "near_miss"),
    [
        ("02-one-step", {"eta": 0.0753}),
        ("06-t0-and-t1", {"t0": 22.0, "t1": 110.0}),
        ("06-t0-and-t1", {"t0": 20.0, "t1": 101.0}),
        ("06-t0-and-t1", {"t0": 20.2, "t1": 101.0}),
    ],
)
def test_a_value_to_work_out_is_not_met_by_a_near_one(name, near_miss):
    challenge = load()[0][name].challenge
    assert not attempted(challenge, challenge.settings.changed(**near_miss))[0]


@pytest.mark.parametrize("eta", [0.01, 0.03, 0.04, 0.05])
def test_a_goal_of_staying_close_looks_at_every_step(eta):
    run = played(load()[0]["05-sgd-noise"].challenge.settings.changed(eta=eta), "descend")
    path = tune(run.study.problem, run.plan)[1].path
    assert (path[run.record.steps] == run.record.path).all()
    x, y = run.problem.x[:, 0], run.problem.y
    costs = [np.mean((a + b * x - y) ** 2) for a, b in [*path[800:], np.polyfit(x, y, 1)[::-1]]]
    widest = 100 * (max(costs) / costs[-1] - 1)
    assert claims.parse(f"wobble = {widest:.4f}", 1).holds([run])


def test_an_unfinished_run_is_not_told_what_it_should_be(lesson):
    assert "should" not in lesson.why


def question(lesson, **changes):
    bench = Workbench(lambda job, *about: job())
    shown = VIEWS[f"lesson_{lesson.view}"].main_run(bench, lesson.runs[0].changed(**changes))
    return before_the_run(shown, lesson.settings.changed(**changes))


def test_a_question_shows_its_first_guess_inside_its_plots(lesson):
    *fits, bowl = question(lesson).panels
    guesses = [(fit, next(iter(fit.tracks.values()))["y"]) for fit in fits]
    for panel, ys in [*guesses, (bowl, bowl.traces[-1]["y"])]:
        low, high = panel.layout["yaxis"]["range"]
        assert np.min(ys) < high
        assert np.max(ys) > low


def test_a_question_is_the_same_whatever_the_run_goes_on_to_do(lesson):
    def shown(**changes):
        return question(lesson, **changes).encode()

    plain = shown(epochs=1)
    assert plain == shown(epochs=30, lines="first") == shown(epochs=9, lines="spaced", surface=True)
    assert not re.search(rb"best fit|optimum|bowl seen from above|ends at", plain)


def test_the_code_has_no_annotations_or_doctests(lesson):
    assert not re.search(r"->|>>>|: (Floats|float|int)|\(\n", (lesson.code() or "").split('"""')[0])
    assert ">>>" not in (lesson.code() or "")


def test_the_text_fits_a_projector(lesson):
    assert len(lesson.why) <= 300
    assert max(len(lesson.question), len(lesson.challenge.text)) <= 130
    assert max(map(len, lesson.options), default=0) <= 30


def test_a_teachers_lesson_takes_its_place_by_name(folder):
    write(folder, name="01-zzz")
    write(folder, name=BUILT_IN[-1])
    lessons, _ = load()
    assert list(lessons) == [*BUILT_IN[:3], "01-zzz", *BUILT_IN[3:]]
    mine = lessons[BUILT_IN[-1]]
    assert mine.options[mine.answer] == "Less than half of that"
    assert mine.code().startswith("def gradient(")
    assert faults(mine) == []


def test_a_whole_link_serves_as_settings(folder):
    write(folder, "data=outlier", "https://lab.example/?data=outlier")
    assert load()[0]["mine"].settings["data"] == "outlier"


def test_a_method_is_shown_as_code_that_compiles(folder):
    write(folder, "gd_core.problem.gradient", "gd_core.Problem.cost")
    code = load()[0]["mine"].code()
    assert compile(code, "shown", "exec").co_names[-1] == "cost"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"One far row"', "One far row", r"not valid TOML.*line 2"),
        ('title = "One far row"', "", "title is missing"),
        ("title", "titel", "titel is not a key"),
        ('"One far row"', "3", "title must be text"),
        ('"descend"', '"bowl"', "view must be one of"),
        ('"Still about 3", ', "", "2 or 3 different"),
        ('"Still about 3"', "3", "options must be a list of texts"),
        ('answer = "Less', 'answer = "Just', "answer must repeat"),
        ("eta=0.1", "eta=fast", "eta must be a positive number"),
        ("eta=0.1", "etta=0.1", "unknown setting.*etta"),
        ("data=outlier", "data=file", "built-in data"),
        ("data=outlier", "degree=2", 'need view = "features"'),
        ("gd_core.problem.gradient", "shutil.copy", "source must name"),
        ("gd_core.problem.gradient", "gd_core.problem.copy", "source must name"),
        ("gd_core.problem.gradient", "gd_core.nothing", "source must name"),
        ("theta1 = 1.2", "slope = 1.2", "slope.* is not a measure"),
        ("theta1 = 1.2", "theta1 is 1.194", "one comparison"),
        ("theta1 = 1.2", "run2.theta1 = 1.2", "the last is run 1"),
        ("= converged", "= done", "outcome can only"),
        ('["scale", "eta"]', '["speed"]', "controls must be 1 to 3"),
        ('["above <= 1"]', "[]", "challenge.goal is missing"),
        ("scale=on&", "epochs=99&", "solution can only set scale, eta"),
    ],
)
def test_a_broken_file_says_why_and_spares_the_others(folder, old, new, message):
    write(folder, old, new)
    lessons, [said] = load()
    assert list(lessons) == BUILT_IN
    assert re.match(f"mine.toml: .*{message}", said)


def test_files_and_folders_that_cannot_be_read_are_named(folder, monkeypatch):
    (folder / "a.toml").write_text(EXAMPLE, encoding="utf-16")
    (folder / "b.toml").mkdir()
    (folder / "c.toml").write_text(EXAMPLE, encoding="utf-8-sig")
    (folder / "._c.toml").write_bytes(b"\0")
    encoding, unreadable = load()[1]
    assert encoding == "a.toml: It must be saved as UTF-8."
    assert unreadable.startswith("b.toml: It cannot be read")
    monkeypatch.setenv("GD_LAB_LESSONS", str(folder / "absent"))
    assert "GD_LAB_LESSONS must name a folder" in load()[1][0]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("theta1 = 1.2", "theta1 = 3", "“theta1 = 3” is false: θ1 is 1.194"),
        ("theta1 = 1.2", "theta2 = 3", "no theta2"),
        ("theta1 = 1.2", "held_cost < 3", "needs held-out rows"),
        ("start=0,0", "start=0,0,0", "start needs 2 numbers"),
        ("above <= 1", "cost < 1000", "met before anything is changed"),
        ("eta=0.5", "eta=0.01", "The solution does not meet the goal"),
    ],
)
def test_a_lesson_that_is_untrue_or_unsolved_is_found_out(folder, old, new, fault):
    write(folder, old, new)
    [found] = faults(load()[0]["mine"])
    assert fault in found


def test_the_checking_command_fails_on_a_false_claim(folder):
    write(folder, "theta1 = 1.2", "theta1 = 3")
    result = subprocess.run([sys.executable, "-m", "gd_lab.lessons"], capture_output=True)
    assert (result.returncode, result.stdout[:10]) == (1, b"mine.toml:")


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("cost = 1.10", True),  # it is 1.0986
        ("cost = 1.100", False),
        ("cost@0 = 5.5e1", True),
        ("cost@0 < cost", False),
        ("steps@7 = 7", True),
        ("steps <= 500", True),
        ("steps < 500", False),
        ("above@40 > 1", True),
        ("arrival = 41", True),
        ("outcome = diverged", False),
    ],
)
def test_what_a_claim_means(text, holds):
    run = played(from_query("start=0,0&eta=0.1&epochs=500"), "descend")
    assert claims.parse(text, 1).holds([run]) is holds


@pytest.mark.parametrize(
    ("eta", "met", "said"),
    [
        (0.33, True, "Done: the gap to the least cost is 0.5758 %."),
        (
            0.25,
            False,
            "Not yet: the gap to the least cost is 1.101 %, and the goal is at most 1 %.",
        ),
        (0.9, False, "Not yet: it diverged, to a cost of"),
    ],
)
def test_a_check_gives_this_runs_numbers(eta, met, said):
    challenge = load()[0]["03-learning-rate"].challenge
    result, sentence = attempted(challenge, challenge.settings.changed(eta=eta))
    assert (result, sentence[: len(said)]) == (met, said)


@pytest.mark.parametrize(
    "data, challenge, thetas",
    [
        ("table=late?,b;1,3;2,5;4,9", "", [(1, 2), (1, 2)]),
        ("/?table=a,b;1,3;2,5;4,9&x=a", "data=marks", [(1, 2), (40, 5)]),
        ("data=marks.csv&x=hours", "table=a,b;1,3;2,5", [(40, 5), (1, 2)]),
    ],
)
def test_a_lesson_can_use_a_table_or_a_class_file(folder, class_files, data, challenge, thetas):
    text = EXAMPLE.replace("data=outlier", data).replace('"epochs=2"', f'"epochs=2&{challenge}"')
    (folder / "mine.toml").write_text(text, encoding="utf-8")
    lesson = load()[0]["mine"]
    runs = [played(each, "descend") for each in (lesson.settings, lesson.challenge.settings)]
    assert np.allclose([run.problem.fit.theta for run in runs], thetas)


@pytest.mark.parametrize(
    ("name", "undone", "measure", "quoted"),
    [
        ("12-absolute-error", {"cost": "mse"}, lambda run: run.problem.optimum[1], "1.2"),
        (
            "13-ridge",
            {"penalty": "none"},
            lambda run: run.held_out_costs(run.record.path)[-1],
            "4.4",
        ),
    ],
)
def test_a_question_quotes_the_run_without_its_cure(name, undone, measure, quoted):
    lesson, bench = lessons.load()[0][name], Workbench(lambda job, *_: job())
    run = bench.experiment(lesson.settings.changed(**undone), straight=False)
    assert f"{measure(run):.1f}" == quoted
    assert quoted in lesson.question
