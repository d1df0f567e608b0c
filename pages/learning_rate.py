"""Drag the learning rate, and see the whole path change."""

from functools import partial

from gd_lab.scenes import rates
from gd_lab.text import sentences
from gd_lab.ui import controls, stage, verdict, visit, work

now = visit.current()
settings, horizon = now.settings, now.settings["horizon"]
if settings["solver"] == "svd":  # it has no rate, so show batch descent
    settings = settings.changed(solver="batch")

run = work.shown(settings)
job = partial(rates.compute, run.study.problem, run.plan, horizon)
swept = work.result(settings, ("sweep", run.plan, horizon), job)

lead = "Drag η under the plots"
rest = ", and watch the path go from crawling to zigzagging to diverging."
with verdict.headline(lead, rest, [sentences.recipe(run), *sentences.left_out(settings)]):
    controls.control(now, "horizon", width=130, help=None)

stage.play(rates.scene(run, swept, settings))
