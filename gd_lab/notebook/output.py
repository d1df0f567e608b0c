"""A run as a cell's output: an exported page in an iframe, which keeps it apart from all others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gd_core import Plan
from gd_core.losses import LOSSES
from gd_lab.export.html_page import page, scene_of, with_steps
from gd_lab.notebook.keywords import as_keywords
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.homework.check import check, left_to_auto
from gd_lab.runs.landscape import Landscape
from gd_lab.runs.own_path import OwnPath
from gd_lab.runs.study import Study
from gd_lab.scenes import own_path as own_path_scene
from gd_lab.scenes.scene import Scene
from gd_lab.settings import Settings, as_settings
from gd_lab.text import landscape, own_path, sentences
from gd_lab.text.homework.report import report
from gd_lab.text.notation import Notation
from gd_lab.text.numbers import counted

MOST_BYTES = 2_480_000  # which leaves room under 2.5 MB for the escapes of a notebook's JSON
EVERY_STEP = 1000  # an output holds every step up to here, if they fit
FEWER_STEPS = (500, 250, 60, 0)
MOST_ROWS = 50_000  # on more, a thousand passes over the rows take over a third of a second
# A notebook that is not trusted drops the tag, and shows the text inside it.
IFRAME = (
    '<iframe title="Gradient Descent Lab" sandbox="allow-scripts allow-downloads" '
    "style=\"display: block; width: 100%; height: 620px; border: 0\" srcdoc='{}'>"
    "To play this descent, run the cell or trust the notebook.</iframe>"
)


@dataclass(frozen=True, repr=False)
class Output:
    """A notebook plays it. Anywhere else, it prints as its headline."""

    headline: str
    html: str

    def __repr__(self) -> str:
        return self.headline

    def _repr_html_(self) -> str:
        return self.html


def every_step(study: Study, plan: Plan) -> int:
    """The step up to which all are wanted. Only a squared error takes no pass over the rows."""
    return EVERY_STEP if LOSSES[plan.cost].square or study.problem.m <= MOST_ROWS else 0


def of_experiment(run: Experiment, view: Settings) -> Output:
    advice = [
        each.text + f" Fix: {as_keywords(as_settings(each.fix))}." * bool(each.fix)
        for each in run.record.advice
    ]
    notes = [sentences.recipe(run), *advice, *_left_out(run.study), *sentences.notes(run)]
    if mine := view["mine"]:
        said = report(run, check(run.study.problem, run.record, mine, left_to_auto(view, run)))
        notes.insert(0, f"{said.lead} {said.rest}")
    last = every_step(run.study, run.plan)
    shown = with_steps(run, last) if last else run
    return _output(shown, scene_of, sentences.verdict(run), notes, view)


def of_landscape(shown: Landscape, view: Settings) -> Output:
    verdict, notes = landscape.verdict(shown), landscape.notes(shown)
    return _output(with_steps(shown, EVERY_STEP), scene_of, verdict, notes, view)


def of_own_path(run: OwnPath, view: Settings) -> Output:
    notes = [*own_path.notes(run), *_left_out(run.study)]
    return _output(run, own_path_scene.scene, own_path.verdict(run), notes, view)


def _left_out(study: Study) -> list[str]:
    count, reasons = study.rows_skipped, "; ".join(list(study.skipped)[:3])
    more = "; and more" * (len(study.skipped) > 3)
    return [f"Without {counted(count, 'row')}: {reasons}{more}."] if count else []


def _output(
    shown: Any,
    draw: Callable[[Any, Settings], Scene],
    verdict: tuple[str, str],
    notes: list[str],
    view: Settings,
) -> Output:
    """With as many single steps as fit. The overview of any run does."""
    notation = Notation.of(view, None if isinstance(shown, Landscape) else shown.study)
    for last in (EVERY_STEP, *FEWER_STEPS):
        scene = draw(_narrowed(shown, last), view)
        document = page(scene, *verdict, notes, notation, compact=True).decode()
        html = IFRAME.format(document.replace("&", "&amp;").replace("'", "&#39;"))
        if len(html.encode()) <= MOST_BYTES:
            break
    return Output(notation("".join(verdict)), html)


def _narrowed(shown: Any, last: int) -> Any:
    """A run or a landscape with no single steps past `last`, but for those of the overview."""
    if isinstance(shown, Landscape):
        return replace(shown, runs=[_narrowed(run, last) for run in shown.runs])
    return replace(shown, record=shown.record.narrowed(shown.record.close[: last + 1]))
