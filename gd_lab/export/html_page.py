"""One HTML file that holds the player and a run, and asks no host for anything."""

import base64
import gzip
import json
import re
from dataclasses import replace
from functools import cache
from html import escape
from importlib.resources import files
from string import Template

from gd_lab.player import assets
from gd_lab.runs.experiment import Experiment, with_every_step
from gd_lab.runs.landscape import Landscape, Shown, descended
from gd_lab.scenes import descend, features, landscape
from gd_lab.scenes.scene import Scene
from gd_lab.settings import Settings
from gd_lab.text import landscape as words
from gd_lab.text import sentences
from gd_lab.text.notation import Notation

EVERY_STEP = 5000  # a page has no server to ask for steps, so it holds them all up to here


def as_page(experiment: Experiment, view: Settings, notation: Notation) -> bytes:
    scene = scene_of(with_steps(experiment, EVERY_STEP), view)
    return page(scene, *sentences.verdict(experiment), sentences.notes(experiment), notation)


def landscape_page(shown: Landscape, view: Settings, notation: Notation) -> bytes:
    scene = scene_of(with_steps(shown, EVERY_STEP), view)
    return page(scene, *words.verdict(shown), words.notes(shown), notation)


def with_steps(shown: Shown, last: int) -> Shown:
    """With every step up to `last`. The runs of a race share that many."""
    if isinstance(shown, Experiment):
        return with_every_step(shown, last)
    close = range(last // len(shown.runs) + 1)
    return replace(shown, runs=[descended(run.problem.text, run.plan, close) for run in shown.runs])


def scene_of(shown: Shown, view: Settings) -> Scene:
    """The scene that suits the model, with nothing in it that needs a server."""
    if isinstance(shown, Landscape):
        return landscape.scene(shown, view, may_set="nothing")
    if shown.problem.d > 2 or shown.study.held_out:
        return features.scene(shown, view, live=False)
    return descend.scene(shown, view, live=False)


def page(
    scene: Scene,
    outcome: str,
    rest: str,
    notes: list[str],
    notation: Notation,
    compact: bool = False,
) -> bytes:
    """A `compact` page has the scene compressed too."""
    template = Template((files(__package__) / "page.html").read_text(encoding="utf-8"))
    encoded = scene.encode(notation).replace(b"<", rb"\u003c")  # so no name can close the tag
    return template.substitute(
        outcome=escape(notation(outcome)),
        rest=escape(notation(rest)),
        notes=escape(notation(" ".join(notes))),
        scene_type="application/gzip" if compact else "application/json",
        scene=_compressed(encoded) if compact else encoded.decode(),
        style=assets.contents()["player.css"].decode(),
        plotly=_plotly(),
        imports=json.dumps({"imports": {name: _as_url(name) for name in assets.modules()}}),
    ).encode(errors="replace")


def _compressed(content: bytes) -> str:
    """Without gzip's time stamp, so that the same run always gives the same page."""
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


@cache
def _plotly() -> str:
    return _compressed(assets.contents()[assets.PLOTLY])


def _as_url(module: str) -> str:
    """A data: URL has no folder, so the module finds its neighbours through the import map."""
    source = re.sub(rb'\b(from |import ?\(?)"\./', rb'\1"', assets.contents()[module])
    return f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
