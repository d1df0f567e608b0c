"""Drag the learning rate, and see the whole path change."""

from functools import partial

from gd_lab.runs import rate_sweep
from gd_lab.scenes import rates
from gd_lab.text import rate_verdicts, sentences
from gd_lab.ui import compute, controls, player, verdict
from gd_lab.ui.session import current_session

session = current_session()
settings, horizon = session.settings, session.settings["horizon"]
if settings["solver"] == "svd":  # it has no rate, so show batch descent
    settings = settings.changed(solver="batch")

run = compute.main_run(settings)
job = partial(rate_sweep.compute, run.study.problem, run.plan, horizon, run.record.outcome)
swept = compute.cached(settings, ("rates", run.plan, horizon), job)

lead = "Drag η under the plots"
rest = ", and watch the path change as the steps go from too short to too long."
more = [sentences.recipe(run), rate_verdicts.whole_run(run), *sentences.left_out(settings)]
with verdict.headline(lead, rest, more):
    controls.control(session, "horizon", width=130, help=None)

player.play(rates.scene(run, swept, settings))
