"""One HTML file that holds the player and a run, and asks no host for anything."""

import base64
import json
import re
from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template

from gd_lab.player import assets
from gd_lab.runs.experiment import Experiment, with_every_step
from gd_lab.runs.landscape import Landscape, descended
from gd_lab.scenes import descend, features, landscape
from gd_lab.scenes.scene import Scene
from gd_lab.settings import Settings
from gd_lab.text import landscape as words
from gd_lab.text import sentences

EVERY_STEP = 5000  # a page has no server to ask for steps, so it holds them all up to here


def as_page(experiment: Experiment, view: Settings) -> bytes:
    experiment = with_every_step(experiment, EVERY_STEP)
    if experiment.problem.d > 2 or experiment.study.held_out:
        scene = features.scene(experiment, view, live=False)
    else:
        scene = descend.scene(experiment, view, live=False)
    return page(scene, *sentences.verdict(experiment), sentences.notes(experiment))


def landscape_page(shown: Landscape, view: Settings) -> bytes:
    close = range(EVERY_STEP // len(shown.runs) + 1)
    runs = [descended(run.problem.text, run.plan, close) for run in shown.runs]
    scene = landscape.scene(replace(shown, runs=runs), view, may_set="nothing")
    return page(scene, *words.verdict(shown), words.notes(shown))


def page(scene: Scene, outcome: str, rest: str, notes: list[str]) -> bytes:
    template = Template((files(__package__) / "page.html").read_text(encoding="utf-8"))
    return template.substitute(
        outcome=escape(outcome),
        rest=escape(rest),
        notes=escape(" ".join(notes)),
        scene=scene.encode().decode().replace("<", r"\u003c"),  # so no name can close the tag
        style=assets.contents()["player.css"].decode(),
        plotly=assets.contents()[assets.PLOTLY].decode(),
        imports=json.dumps({"imports": {name: _as_url(name) for name in assets.modules()}}),
    ).encode(errors="replace")


def _as_url(module: str) -> str:
    """A data: URL has no folder, so the module finds its neighbours through the import map."""
    source = re.sub(rb'\b(from |import ?\(?)"\./', rb'\1"', assets.contents()[module])
    return f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
