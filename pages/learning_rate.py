"""Drag the learning rate, and see the whole path change."""

from gd_lab.server import views
from gd_lab.text import rate_verdicts, sentences
from gd_lab.ui import compute, controls, player, verdict
from gd_lab.ui.session import current_session

session = current_session()
settings = views.stepping(session.settings)
run = compute.main_run(settings)

lead = "Drag η under the plots"
rest = ", and watch the path change as the steps go from too short to too long."
more = [sentences.recipe(run), rate_verdicts.whole_run(run), *sentences.left_out(settings)]
with verdict.headline(lead, rest, more):
    controls.control(session, "horizon", width=130, help=None)

player.play("learning_rate", session.settings)
