"""What the player asks of the scene route, and the scene that answers it.

`scene_route.py` documents the format.
"""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

from gd_core.auto.plan import MAX_STEPS
from gd_lab.errors import InputError
from gd_lab.runs.landscape import Landscape, Shown, study_of
from gd_lab.scenes.scene import digest, labelled
from gd_lab.server import jobs
from gd_lab.server.cache import MB, Cache
from gd_lab.server.views import VIEWS, entered
from gd_lab.server.workbench import Runner, Visitor, Workbench, is_public
from gd_lab.settings import TABLE, Settings, from_query
from gd_lab.settings.edits import edited
from gd_lab.text.notation import Notation

MAX_EDITS = 64  # in one request, as in player/live.js
MAX_TICK = 10**15
SCENES = Cache(32 * MB)  # shared by all visitors, so only for built-in data and class files


@dataclass(frozen=True)
class Wanted:
    view: str
    query: str
    edits: list[list[str]]
    passing: bool
    look: int | None
    secret: str


@dataclass(frozen=True)
class _Encoded:
    scene: bytes

    @property
    def nbytes(self) -> int:
        return len(self.scene)


def read(body: bytes) -> Wanted:
    try:
        sent = json.loads(body)
        json.dumps(sent, ensure_ascii=False).encode()  # a lone surrogate is not text
    except (ValueError, RecursionError):
        raise InputError("The request must be JSON.") from None
    usual = {"query": "", "set": [], "passing": False, "look": None, "secret": ""}
    match usual | sent if isinstance(sent, dict) else None:
        case {
            "view": str(view),
            "query": str(query),
            "set": list(edits),
            "passing": bool(passing),
            "look": int() | None as look,
            "secret": str(secret),
        }:
            if view not in VIEWS:
                raise InputError(f"view must be one of {', '.join(VIEWS)}.")
            if len(edits) > MAX_EDITS or not all(map(_is_edit, edits)):
                raise InputError(f"set must hold at most {MAX_EDITS} pairs of a setting and text.")
            if not 0 <= (look or 0) <= MAX_TICK:
                raise InputError(f"look must be from 0 to {MAX_TICK:,}.")
            return Wanted(view, query, edits, passing, look, secret)
    raise InputError("The request needs a view, and each of its fields the right type.")


def _is_edit(edit: object) -> bool:
    match edit:
        case [str(name), str()]:
            return name in TABLE
    return False


def at_once(job: Callable[[], Any], doing: str, key: Hashable, seconds: float | None) -> Any:
    """A `Runner` that leaves a long job to the rerun."""
    if seconds:
        raise jobs.TooLong(seconds)
    return jobs.run_here(job)


def key_of(settings: Settings) -> str:
    """By this the player tells which of its changes a rerun has caught up with."""
    return digest(settings.query)


def answer(wanted: Wanted, visitor: Visitor | None, run_job: Runner = at_once) -> bytes:
    view, settings = VIEWS[wanted.view], from_query(wanted.query)
    shown = view.main_run(Workbench(run_job, visitor), settings) if wanted.edits else None
    used, trail = shown.plan if shown else None, [key_of(settings)]
    for name, text in wanted.edits:
        for change in entered(name, text, shown).items():
            settings = edited(settings, used, *change)
        trail.append(key_of(settings))
    bench = Workbench(run_job, visitor)
    if wanted.passing:
        hurried = bool(shown and _needs_hurry(shown, settings))
        bench = replace(bench, scratch=Cache(32 * MB), hurried=hurried)
    return labelled(encoded(wanted.view, bench, settings, wanted.look), trail=trail)


def _needs_hurry(shown: Shown, settings: Settings) -> bool:
    """Of the runs whose length auto chooses, only a scanned straight line is always quick."""
    if isinstance(shown, Landscape):
        return True
    is_scanned = shown.problem.has_shortcut(shown.batches, shown.plan.linear, MAX_STEPS)
    return not settings["epochs"] and not (shown.problem.d == 2 and is_scanned)


def encoded(view: str, bench: Workbench, settings: Settings, look: int | None = None) -> bytes:
    """A change asks the route and a rerun for the same scene, and only the first makes it."""

    def make() -> _Encoded:
        scene = VIEWS[view].scene(bench, settings, look)
        shown = VIEWS[view].main_run(bench, settings) if settings["notation"] == "wb" else None
        return _Encoded(
            scene.encode(Notation.of(settings, study_of(shown), scene.kind == "compare"))
        )

    # A lesson's race is read from its file, which a teacher may edit while the server runs.
    shared = is_public(settings) and view != "lesson_compare"
    key = (view, settings.query, look, bench.hurried)
    return (SCENES.get(key, make) if shared else make()).scene
