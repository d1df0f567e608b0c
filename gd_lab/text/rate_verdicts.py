"""What the Learning rate page says about each verdict of a sweep."""

from math import isfinite

from gd_lab.runs.experiment import Experiment
from gd_lab.runs.rate_sweep import RateSweep
from gd_lab.text.numbers import counted, number
from gd_lab.text.sentences import MARKS

# Each verdict's title, and what it claims. All but the last speak of the steps shown, and no more.
VERDICTS = {
    "crawling": ("Crawling", "In {steps}, θ does not get even halfway to the optimum."),
    "steady": ("Steady", "In {steps}, the cost never rises."),
    "downhill": ("Mostly downhill", "In {steps}, the cost rises at most one time in four."),
    "best": ("About the best", "In {steps}, no rate here gets much lower."),
    "noisy": ("Noisy", "In {steps}, the cost often rises: each follows only its own rows."),
    "zigzag": ("Zigzagging", "θ jumps from one side of the valley to the other."),
    "overshooting": ("Overshooting", "In {steps}, θ runs too far at times, and the cost rises."),
    "worse": ("Worse than the start", "After {steps}, the cost is higher than it began."),
    "diverging": ("Diverging", "The steps overshoot so far that, sooner or later, the cost soars."),
}


def explanation(verdict: str, experiment: Experiment, swept: RateSweep) -> tuple[str, list[str]]:
    """A title, and the lines under it."""
    title, claim = VERDICTS[verdict]
    steps = counted(swept.horizon, "step")
    claim = claim.format(steps=steps)
    if verdict == "worse" and not experiment.plan.is_steady:
        claim += " The rate falls, so it may yet come back."
    best = f"The best rate for {steps} is {number(swept.etas[swept.best])}."
    return title, [claim, f"{best} {_limit(experiment, swept.limit)}"]


def limit_name(experiment: Experiment) -> str:
    """The limit is that of full batches at a constant rate. Any other run must not claim it."""
    if not experiment.batches.full:
        return "full-batch limit"
    if not experiment.problem.is_quadratic:
        return (
            "limit near the optimum"
            if experiment.problem.loss.curvature
            else "limit without the lasso"
        )
    return "limit" if experiment.plan.is_steady else "constant-rate limit"


def _limit(experiment: Experiment, limit: float) -> str:
    if not isfinite(limit):
        return f"This {'cost' if experiment.plan.linear else 'rule'} has no fixed limit."
    said = f"The {limit_name(experiment)} is {number(limit)}"
    return f"{said}." if experiment.batches.full else f"{said}, but sampled steps have their own."


def rate_label(experiment: Experiment, eta: float) -> str:
    return f"{'η' if experiment.plan.is_steady else 'first η'} = {number(eta)}"


def whole_run(experiment: Experiment) -> str:
    """How Descend judges the same settings. The first steps alone may not show it."""
    outcome = experiment.record.outcome
    return f"The whole run: {MARKS[outcome]} {outcome}."
