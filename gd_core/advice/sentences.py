"""Every sentence of the advice, whole. The mathematics gives only a name and its numbers."""

from dataclasses import dataclass, field
from string import Formatter
from typing import Any

from gd_core.auto.rounding import rounded

# Of several sentences under one name, the first whose numbers have all been given is the one said.
SENTENCES: dict[str, tuple[str, ...]] = {
    "separable": (
        "Every y is {only}, so there is no optimum: the intercept grows for ever.",
        "A boundary separates the classes of all {rows} rows, so there is no optimum: a steeper "
        "fit always costs less, and θ grows for ever.",
        "Some rows can be told apart without fail, so there is no optimum: a steeper fit always "
        "costs less, and θ grows for ever.",
    ),
    "cannot_rest": (
        "The rate η = {eta} is above the limit of {limit} at the optimum, so θ jumps back and "
        "forth and cannot come to rest.",
    ),
    "corner": (
        "The absolute error's slope does not vanish at the bottom, so the steps are still {length} "
        "long, and θ keeps hopping around the optimum.",
    ),
    "too_fast": (
        "The rate η = {eta} is above even the full batch's limit of {limit}, and the cost climbs "
        "to {peak}.",
        "The rate η = {eta} is above this data's limit of {limit}, so θ overshoots the valley by "
        "more and more.",
    ),
    "starts_too_fast": (
        "The schedule starts at η = {eta}, above the full batch's limit of {limit}, and θ is "
        "thrown far away: the cost climbs to {peak}.",
        "The schedule starts at η = {eta}, and ends at {last_eta}, still above the full batch's "
        "limit of {limit}.",
    ),
    "far_row": (
        "One far-out row (x = {x}) throws θ off: step {step} drew it, and the cost jumped from "
        "{before} to {after}. That row needs η under {safe}.",
        "One far-out row throws θ off: step {step} drew it, and the cost jumped from {before} to "
        "{after}. That row needs η under {safe}.",
    ),
    "overshoots": (
        "Steps at η = {eta} are too long for this rule and batch size: the cost climbs to {peak}.",
        "At η = {eta}, a step is so long that the cost can no longer be computed.",
    ),
    "stopped_early": (
        "tol = {tol} stopped the run after {epochs:epoch}, when five in a row had gained less "
        "than that. It had not arrived yet.",
    ),
    "zigzag": (
        "The rate η = {eta} is close to the limit of {limit}, so the path zigzags from wall to "
        "wall of the valley.",
    ),
    "short_batch": (
        "Batches of {size} leave only {smallest} of the {m} rows for the last step of each epoch, "
        "and that step throws θ off.",
    ),
    "same_order": (
        "The rows come in the same order every epoch, and the last ones pull θ their way.",
    ),
    "bouncing": (
        "Each step sees only {size:row}, so with a constant η = {eta}, θ keeps bouncing around the "
        "optimum at a noise floor.",
        "Each step sees only {size:row}, so with η still at {last_eta}, θ keeps bouncing around "
        "the optimum at a noise floor.",
    ),
    "hops": (
        "This rule's steps are still {length} long at the bottom, so θ hops back and forth around "
        "the optimum.",
    ),
    "swinging": (
        "Momentum carried θ past the optimum at step {step}, and it has not come to rest yet.",
    ),
    "noisy": (
        "Each step sees only {size:row}, and that noise holds θ back: steps on all the rows get "
        "much nearer.",
    ),
    "ill_conditioned": (
        "The columns are so nearly alike that the valley stays narrow even when standardised. "
        "At the best rate, plain descent would need "
        "{needed:about}. SVD solves it directly.",
    ),
    "dies_out": (
        "The schedule dies out before arriving: η has fallen from {eta} to {last_eta}, and it "
        "would need {needed:about}.",
        "The schedule dies out before arriving: η has fallen from {eta} to {last_eta}.",
    ),
    "too_slow": (
        "The rate η = {eta} is far too small: the limit is {limit}. At this pace it would need "
        "{needed:about}.",
        "The rate η = {eta} is far too small: the limit is {limit}.",
        "The rate η = {eta} is too small, so θ moves too slowly.",
    ),
    "narrow_valley": (
        "The valley is long and narrow, so the slope has nearly "
        "settled while the intercept crawls: it is {intercept}, and the optimum is {best}.",
        "The valley is long and narrow, and θ crawls along its floor.",
    ),
    "too_short": (
        "It was still on its way when tol = {tol} stopped it. It needs {needed:about}.",
        "It was still on its way when tol = {tol} stopped it.",
        "It was still on its way when it ran out of epochs. It needs {needed:about}.",
        "It was still on its way when it ran out of epochs.",
    ),
    "unsettled": ("After {steps:step}, θ has not settled at the optimum.",),
    # This goes before a cause.
    "slope_off": (
        "The cost is near its least, but slope {j} is {slope}, and the optimum is {best}.",
        "The cost is near its least, but the slope is {slope}, and the optimum is {best}.",
        "The cost is near its least, but the slopes are still off.",
    ),
    # These follow a cause, and explain its fix.
    "decaying": ("A rate that decays further lets it settle.",),
    "rounder": ("Standardising makes it rounder.",),
    "also_narrow": ("The valley is narrow too, and standardising makes it rounder.",),
    "ridge": ("Ridge puts a price on large slopes, so that there is an optimum.",),
    "only_svd": ("Auto finds no descent that arrives on this data, but SVD solves it directly.",),
    "only_plain": ("Auto finds no rate at which {rule} arrives from here, but plain steps do.",),
    "larger_batches": ("Larger batches also average the noise away.",),
}


@dataclass(frozen=True)
class Finding:
    """Something true of a run: the name of a sentence, and the numbers to go in it.

    >>> Finding("hops", {"length": 0.031416}).text.split(",")[0]
    "This rule's steps are still 0.03142 long at the bottom"
    """

    name: str
    numbers: dict[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str:
        writer = _Writer({value for value in self.numbers.values() if isinstance(value, float)})
        sentence = next(each for each in SENTENCES[self.name] if _gaps(each) <= set(self.numbers))
        return writer.format(sentence, **self.numbers)


def _gaps(sentence: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


class _Writer(Formatter):
    """Gives numbers four digits, or as many more as it takes to tell them apart.

    `{n:row}` counts a noun, and `{n:about}` is a rough number of steps.
    """

    def __init__(self, numbers: set[float]) -> None:
        distinct = (n for n in range(4, 18) if len({f"{x:.{n}g}" for x in numbers}) == len(numbers))
        self.digits = next(distinct, 4)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "about":
            rough = f"about {rounded(min(max(value, 1), 1e12), up=True):,.0f} steps"
            return rough if value <= 1e12 else "more than a trillion steps"
        if format_spec:
            return f"one {format_spec}" if value == 1 else f"{value:,} {format_spec}s"
        if isinstance(value, str):
            return value
        whole = isinstance(value, int) or 10**self.digits <= abs(value) < 1e6
        return (f"{value:,.0f}" if whole else f"{value:,.{self.digits}g}").replace("-", "−")
