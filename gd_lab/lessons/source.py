"""The function in gd_core that a lesson's `source` names."""

import inspect
import pkgutil
import re

from gd_lab.errors import InputError
from gd_lab.export.core_source import plain

# Lesson files are stored by teachers, so a name that one could hold must go on opening. Each key
# is a module, a class or a function of format version 1, and its value is what does its job now.
MOVED = {
    "causes": "advice.causes",
    "causes._about": "advice.sentences._Writer.format_field",
    "causes._restless": "advice.causes.bouncing",
    "diagnosis": "advice.diagnosis",
    "diagnosis._stronger": "advice.fixes.Mender._stronger",
    "diagnosis._tried": "advice.fixes.Mender.tried",
    **{
        name: f"auto.{name}" for name in ("plan", "rounding", "sweep", "theory", "trials", "tuning")
    },
    **{name: f"least_squares.{name}" for name in ("exact", "forecast", "scan")},
    "descent._follow": "stopping.until_stopped",
    "descent._under": "stopping._count_under",
    "descent.at_once": "sampling.Sampler.take",
    "descent.batches_of": "sampling.Batches.draw",
    "descent.close_enough": "arrival.Arrival.close_enough",
    "descent.scans": "least_squares.scan.pays",
    "descent.starting_point": "Problem.starting_point",
    "forecast._log_factor": "least_squares.forecast.Linear.log_factor",
    **{
        f"forecast.{n}": f"auto.noise.{n}"
        for n in ("row_curvatures", "batch_curvature", "noise_floor")
    },
    "forecast.stable_below": "Plan.stable_below",
    "problem.Problem": "Problem",
    "Problem._shape_bowl": "Problem._choose",
    "Problem.excess_by_axis": "least_squares.bowl.Bowl.excess_by_axis",
    "rounding.apart": "advice.sentences._Writer.format_field",
    "sampling.Batches._epochs": "sampling.Batches.draw",
    "sampling.Batches._with_replacement": "sampling._random_rows",
    "scan._scratch": "least_squares.scan._line_steps",
    "scan.at_once": "least_squares.scan._at_once",
    "scan.scan": "least_squares.scan.fill",
    "steps.opening": "Problem.starting_point",
    "steps.rows_per_step": "sampling.Sampler.take",
    "steps.Stretch.data": "sampling.Sampler.take",
    "steps.Stretch.losses": "Problem.batch_costs",
    "steps.stretches": "sampling.Sampler.take",
    "stopping.Stopping.step": "stopping.stalling",
    "sweep._costs": "auto.sweep.sweep",
    "sweep.swept_costs": "auto.sweep.swept_shortfalls",
    "trials._excesses": "auto.trials._shortfalls",
}


def migrated(name: str) -> str:
    """Today's name for a function. The longest key that begins the name is the one that counts.

    >>> migrated("gd_core.exact.design"), migrated("gd_core.decay")
    ('gd_core.least_squares.exact.design', 'gd_core.decay')
    """
    for old in sorted(MOVED, key=len, reverse=True):
        if f"{name}.".startswith(f"gd_core.{old}."):
            return migrated(name.replace(f"gd_core.{old}", f"gd_core.{MOVED[old]}", 1))
    return name


def _for_a_beginner(source: str) -> str:
    """Without their annotations, the arguments fit on one line."""
    spread = re.compile(r"(def \w+\()\n(.*?),?\n\):", re.DOTALL)
    return spread.sub(lambda found: f"{found[1]}{' '.join(found[2].split())}):", plain(source))


def code_of(name: str) -> str:
    """The source of a function in gd_core. A lesson can show, and import, nothing else."""
    parts = name.split(".")
    try:
        if parts[0] == "gd_core" and not any(part.startswith("__") for part in parts):
            found = pkgutil.resolve_name(name)
            if inspect.isfunction(found) and found.__module__.startswith("gd_core."):
                return _for_a_beginner(inspect.cleandoc("\n" + inspect.getsource(found)))
    except (AttributeError, ImportError, ValueError):
        pass
    raise InputError(f"source must name a function in gd_core, like gd_core.decay, not “{name}”.")
