"""From a remedy to a fix: the fewest changes of setting that have converged in a real run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from gd_core.auto.plan import Plan
from gd_core.auto.theory import LOOPED_STEPS
from gd_core.auto.tuning import framed, tune
from gd_core.problem import Problem
from gd_core.schedules import RATES

Changes = dict[str, Any]  # of a plan's settings; in a remedy, None hands one back to auto

LONGER: Changes = {"epochs": None, "tol": None}
RETUNE: Changes = dict.fromkeys((*RATES, "epochs"))
AFRESH: Changes = RETUNE | {"schedule": None}

WATCHABLE_EPOCHS = 10  # a fix does not cut a run to fewer, unless they would take long
WATCHABLE_STEPS = 100_000

# The parts of a fix that it may be able to do without, in the order in which that is tried.
OPTIONAL = (("sampling",), ("epochs",), ("schedule", *RATES), ("t1",), ("tol",), ("scale",))


@dataclass(frozen=True)
class Fix:
    changes: Changes
    plan: Plan  # that they lead to, with nothing left open


@dataclass(frozen=True)
class Mender:
    """Finds fixes for a plan as it was `given`, which auto completed as `shown`."""

    problem: Problem
    given: Plan
    shown: Plan
    _seen: dict[Plan, Plan | None] = field(default_factory=dict)  # several remedies may agree

    def fix(self, remedy: Changes) -> Fix:
        """The remedy if it works, and otherwise the least that does. Failing all, no change."""
        fixes = filter(None, map(self.tried, self._stronger(remedy)))
        return next(fixes, Fix({}, self.shown))

    def tried(self, remedy: Changes) -> Fix | None:
        """The remedy with its autos worked out and all that it does not need left out."""
        mended = self._converging(replace(self.shown, **remedy))
        if mended is None:
            return None
        if mended.solver == "svd":
            return Fix({"solver": "svd"}, framed(self.problem, replace(self.given, solver="svd")))
        if (mended.epochs or 0) < (least := self._least_epochs(mended)):
            mended = self._converging(replace(mended, epochs=least)) or mended
        fix = self._smallest(mended, waiting_mends="eta" not in remedy)
        return Fix(fix.changes | self._pins(fix), fix.plan)

    def _stronger(self, remedy: Changes) -> Iterator[Changes]:
        """The remedy, then ever larger changes. On a perfect bowl, the last cannot fail."""
        plan, sampled = self.shown, not self.shown.batches(self.problem).full
        yield (remedy := remedy | {"tol": None})  # `_smallest` puts it back if it does no harm
        yield (remedy := remedy | RETUNE)
        yield (remedy := remedy | AFRESH | {"scale": None})
        if sampled and plan.sampling == "ordered":
            yield (remedy := remedy | {"sampling": "shuffle"})
        if plan.rule != "plain":
            yield (remedy := remedy | {"rule": "plain"})
        if sampled:
            yield remedy | {"solver": "batch"}
        yield {"solver": "svd"}
        yield remedy | {"solver": "batch", "rule": "plain", "scale": True}

    def _smallest(self, mended: Plan, waiting_mends: bool) -> Fix:
        """Put back each part of what has changed, and leave it so if the run still converges.

        Where the rate is the cause, more epochs alone are no fix, even if they get there.
        """
        for names in OPTIONAL:
            lesser = replace(mended, **{name: getattr(self.shown, name) for name in names})
            rest = set(self._changes(lesser))
            if not rest or lesser == mended or (rest == {"epochs"} and not waiting_mends):
                continue
            if lesser.has_rate and not self._is_slow(lesser):
                mended = self._converging(lesser) or mended
        return Fix(self._changes(mended), mended)

    def _changes(self, mended: Plan) -> Changes:
        """How a plan differs from the one shown. A rate that it has no use for can stay."""
        return {
            name: value
            for name, value in vars(mended).items()
            if value != getattr(self.shown, name) and not (value is None and name in RATES)
        }

    def _pins(self, fix: Fix) -> Changes:
        """What was on auto, and must be spelled out because auto would now choose otherwise."""
        pins: Changes = {}
        for name in ("sampling", "schedule", "scale"):
            plan = framed(self.problem, replace(self.given, **fix.changes, **pins))
            if getattr(plan, name) != getattr(fix.plan, name):
                pins[name] = getattr(fix.plan, name)
        plan = replace(self.given, **fix.changes, **pins)
        if self._is_slow(fix.plan) or self._converging(plan) != fix.plan:
            numbers = (name for name in (*RATES, "epochs") if getattr(plan, name) is None)
            pins |= {name: value for name in numbers if (value := getattr(fix.plan, name))}
        return pins

    def _least_epochs(self, plan: Plan) -> int:
        affordable = WATCHABLE_STEPS // plan.batches(self.problem).per_epoch
        wanted = self.shown.epochs or 1
        return min(wanted, WATCHABLE_EPOCHS, affordable, plan.affordable_epochs(self.problem))

    def _is_slow(self, plan: Plan) -> bool:
        """Whether a trial would keep the visitor waiting for seconds, only to tidy a fix."""
        batches = plan.batches(self.problem)
        steps = (plan.epochs or 0) * batches.per_epoch
        return steps > LOOPED_STEPS and not self.problem.has_shortcut(batches, plan.linear, steps)

    def _converging(self, plan: Plan) -> Plan | None:
        """The plan with its autos worked out, if it converges."""
        plan = framed(self.problem, plan)
        if plan not in self._seen:
            self._seen[plan] = None
            with suppress(ValueError):  # under another solver, the given epochs may be too many
                tuned, run = tune(self.problem, plan)
                self._seen[plan] = tuned if run.outcome == "converged" else None
        return self._seen[plan]
