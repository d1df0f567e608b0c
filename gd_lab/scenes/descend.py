"""One straight-line run: the line, the bowl and the cost on one clock."""

from gd_core.arrays import Ints
from gd_lab.runs import scores
from gd_lab.runs.experiment import Experiment
from gd_lab.scenes import own_theta, update_rule, worked_step
from gd_lab.scenes.bowl_panel import BowlPanel
from gd_lab.scenes.cost_panel import cost_panel
from gd_lab.scenes.data_panel import DataPanel
from gd_lab.scenes.drawing import LOOKS, lines
from gd_lab.scenes.frames import Frames
from gd_lab.scenes.scene import Json, Scene, choice, reading
from gd_lab.settings import Settings
from gd_lab.text.narration import narration
from gd_lab.text.symbols import ETA, coefficient

GREY = "#8a8a8a"
FAN = 20  # steps in the still view of the first lines


def scene(experiment: Experiment, settings: Settings, live: bool = True) -> Scene:
    """Unless `live`, there is no server to ask for changes."""
    record, problem, moves = experiment.record, experiment.problem, experiment.steps > 0
    look, frames = LOOKS[experiment.plan.solver], Frames(record, record.overview)

    data = DataPanel(experiment.study, record.path[0], problem)
    if settings["lines"] == "first" and moves:
        data.add_fan(record.path[: FAN + 1], look.color)
    elif settings["lines"] == "spaced" and moves:
        data.add_labelled(record.round_steps, record.round_path, look.color)
    else:
        data.add_moving("line", record.path, lines(look.color, 3, name="this guess"), trail=True)
        data.add_rings(experiment)
        if settings["residuals"]:
            data.add_residuals("line")
        worked_step.add_residuals(experiment, data)

    outline, costs = record.path[frames.overview], record.costs[frames.overview]
    mine = own_theta.of(settings, experiment)
    bowl = BowlPanel(problem, [outline], equal=settings["equal"], costs=[costs], guest=mine)
    bowl.add_landmarks(start=moves)
    if moves:
        bowl.add_path("path", record.path, look)
        worked_step.add_gradients(experiment, bowl)
    own_theta.mark(bowl, mine)
    own_theta.draw_fit(data, mine)
    if live:
        data.allow_moving_points()
    if live and moves:
        bowl.allow_setting_start()
        start = lines(GREY, 1.5, "dot", "start" * (settings["lines"] != "first"))
        hint = "Drag the start" + ", or drag or add a point" * bool(data.panel.pointer)
        data.allow_moving_line(record.path[0], start, hint)

    cost = cost_panel(
        problem,
        record.steps.astype(float),
        [costs],
        linear=settings["linear"],
    )
    cost.add_curve("cost", record.costs, look)
    cost.add_preview("cost", look)

    # The cost says little in the square of y's units, or as a log loss.
    scored = experiment.study.data.y_name != "y" or problem.loss.classifies
    views: tuple[str, ...] = (
        ("lines", "residuals", "equal", "surface", "linear") if moves else ("equal", "surface")
    )
    if settings["lines"] != "moving":  # residuals follow the moving line
        views = tuple(name for name in views if name != "residuals")
    sentences, which = narration(experiment)
    return Scene(
        kind="descend",
        run=frames.run,
        panels=[
            data.panel,
            bowl.surface(record.path, look) if settings["surface"] else bowl.panel,
            cost.panel,
        ],
        steps=record.steps,
        times=frames.times(data.panel, bowl.panel),
        readout=readout(experiment) + (score_readings(experiment) if scored else []),
        choices=[choice(settings, name) for name in views if live],
        explanation=update_rule.explanation(experiment),
        numbers=update_rule.numbers(experiment),
        narration={"sentences": sentences, "which": which},
        worked_steps=worked_step.worked_steps(experiment, data, bowl) if moves else None,
    )


def readout(experiment: Experiment, frames: slice | Ints = slice(None)) -> list[Json]:
    """Step, epoch, η, the first coefficients in the data's units, and the cost."""
    record = experiment.record
    steps, theta = record.steps[frames], experiment.problem.to_data(record.path[frames])
    clock = [
        reading("step", steps, after=f" of {experiment.steps:,}"),
        reading("epoch", experiment.epochs(steps)),
        reading(ETA, experiment.etas(steps), 3),
    ]
    units = ("in the data's units: " if experiment.problem.scale else "", "")
    line = experiment.problem.d == 2
    shown = [reading(f"{units[j]}{coefficient(j)}", theta[:, j], 5) for j in range(2) if line]
    return (clock if experiment.steps else []) + shown + [reading("cost", record.costs[frames], 5)]


def score_readings(experiment: Experiment, frames: slice | Ints = slice(None)) -> list[Json]:
    rows, thetas = (
        experiment.study.problem,
        experiment.problem.to_data(experiment.record.path[frames]),
    )
    if experiment.problem.loss.classifies:
        parts = {"accuracy": rows, "held-out accuracy": experiment.study.held_out}
        return [
            reading(label, 100 * scores.accuracy(part, thetas), 3, after=" %")
            for label, part in parts.items()
            if part
        ]
    return [
        reading("RMSE", scores.rmse(rows, thetas), 4),
        reading("R²", scores.r2(rows, thetas), 4),
    ]
