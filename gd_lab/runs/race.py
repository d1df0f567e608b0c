"""Which runs the Compare page races, and how a run is pinned."""

from dataclasses import replace

from gd_core import Plan, Problem
from gd_core.tuning import framed
from gd_lab.errors import InputError
from gd_lab.settings import PLANNED, Settings, from_query
from gd_lab.text.names import short, title

SOLVERS = ("batch", "sgd", "minibatch")
SHARED = ("start", "seed")  # every run sets out from one start


def pin_of(settings: Settings) -> str:
    """The sidebar's run, as a value of `pin`."""
    own = Settings().changed(**{name: settings[name] for name in PLANNED if name not in SHARED})
    return own.query or "solver=batch"


def plans(settings: Settings, problem: Problem) -> tuple[list[Plan], int]:
    """The plans to race, and which of them is the sidebar's own.

    They are the pinned runs and the sidebar's or, with none pinned, the sidebar's by each solver.
    """
    now = settings.plan
    others = [*map(_pinned, settings["pin"])] or [replace(now, solver=each) for each in SOLVERS]
    shared = {name: getattr(now, name) for name in SHARED}
    # SVD takes no steps to race with, so batch descent stands in for it.
    runs = [
        framed(problem, replace(run, solver=run.solver.replace("svd", "batch"), **shared))
        for run in (*others, now)
    ]
    if len({run.scale for run in runs}) > 1:  # a drawn start would be another line in each scaling
        start = tuple(runs[-1].origin(problem.using(now.cost, False)).tolist())
        runs = [replace(run, start=start) for run in runs]
    return list(dict.fromkeys(runs)), list(dict.fromkeys(runs)).index(runs[-1])


def described(pin: str) -> str:
    """A pin in a few words."""
    try:
        own = from_query(pin)
    except InputError:
        return short(pin)
    named = {"η" if name == "eta" else name: texts[0] for name, texts in own.texts.items()}
    rest = (f"{name} {text}" for name, text in named.items() if name != "solver")
    return ", ".join([title("solver", own["solver"]), *rest])


def _pinned(pin: str) -> Plan:
    try:
        return from_query(pin).plan
    except InputError as error:
        raise InputError(f"In a pinned run, {error}") from None
