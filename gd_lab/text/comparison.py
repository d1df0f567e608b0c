"""The Compare page's race in words: the runs' names, the winner and the results."""

import numpy as np

from gd_lab.errors import InputError
from gd_lab.runs import race
from gd_lab.runs.experiment import Experiment
from gd_lab.settings import from_query
from gd_lab.text import sentences
from gd_lab.text.names import short, title
from gd_lab.text.numbers import counted, number, vector


def pin_label(pin: str) -> str:
    """A pin in a few words."""
    try:
        own = from_query(pin)
    except InputError:
        return short(pin)
    named = {"η" if name == "eta" else name: texts[0] for name, texts in own.texts.items()}
    rest = (f"{name} {text}" for name, text in named.items() if name != "solver")
    return ", ".join([title("solver", own["solver"]), *rest])


def labels(runs: list[Experiment]) -> list[str]:
    """Names that say only what differs between the runs."""
    plans = [run.plan for run in runs]
    facets = [
        [f"{title('solver', p.solver)}{f' {p.batch}' * (p.solver == 'minibatch')}" for p in plans],
        [title("rule", p.rule) for p in plans],
        ["standardised" if p.scale else "unscaled" for p in plans],
        [sentences.rate(p) for p in plans],
        [f"{p.cost} cost" for p in plans],
        [f"β = {p.beta:g}" for p in plans],
        [title("sampling", p.sampling or "").lower() for p in plans],
        [counted(p.epochs or 0, "epoch") for p in plans],
    ]
    names: list[tuple[str, ...]] = [() for _ in plans]
    for facet in facets:
        longer = [(*name, part) for name, part in zip(names, facet, strict=True)]
        if len(set(longer)) > len(set(names)):
            names = longer
    return [", ".join(name) or solver for name, solver in zip(names, facets[0], strict=True)]


def winner(runs: list[Experiment], clock: str) -> tuple[str, str]:
    """Who won: a few words, and the rest of the sentence."""
    goal = f"within {100 * race.FINISH_LINE:g} % of the least cost"
    if (won := race.winner(runs, clock)) is None:
        return "No run", f" settles {goal}."
    first, count = won
    unit = {"steps": "step", "epochs": "epoch", "rows": "row"}[clock] + "s" * (count != 1)
    return (
        f"{title('clock', clock)}, {labels(runs)[first]} wins",
        f": it is {goal} from {number(count, 3)} {unit} on.",
    )


def recipes(runs: list[Experiment]) -> str:
    """The rate and the length of each run, since auto may have chosen them."""
    if len(runs) > 3 or len({run.plan.solver for run in runs}) < len(runs):
        return "The sidebar sets the last run, and the start and the seed of them all."
    return " ".join(
        f"{name}: {sentences.rate(run.plan)}, {counted(run.plan.epochs or 0, 'epoch')}."
        for name, run in zip(labels(runs), runs, strict=True)
    )


def results(runs: list[Experiment]) -> list[list[str]]:
    """A table of where the runs end, with its heading first."""
    rows = [
        [
            _marked(name, run),
            vector(run.theta),
            number(float(np.linalg.norm(run.theta - run.problem.fit.theta)), 2),
            f"{run.steps:,}",
            f"{run.batches.rows_seen(run.record.steps[-1:])[0]:,}",
        ]
        for run, name in zip(runs, labels(runs), strict=True)
    ]
    return [["run", "final θ", "from exact", "steps", "rows seen"], *rows]


def _marked(name: str, run: Experiment) -> str:
    """The mark for unfinished is left off, as it would look like a name cut short."""
    outcome = run.record.outcome
    return name if outcome == "unfinished" else f"{name} {sentences.MARKS[outcome]}"
