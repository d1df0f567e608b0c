"""Why a run did not converge, and a change of settings that has been tried and does."""

from collections.abc import Iterator
from dataclasses import dataclass

from gd_core.advice.case import Case
from gd_core.advice.causes import cause_of
from gd_core.advice.fixes import Changes, Fix, Mender
from gd_core.advice.sentences import Finding
from gd_core.auto.plan import Plan
from gd_core.problem import Problem
from gd_core.run import Run


@dataclass(frozen=True)
class Advice:
    """A cause in a sentence or two, and the settings that mend it."""

    cause: str
    text: str
    fix: Changes
    findings: tuple[Finding, ...]  # what the text says, as data
    mended: Plan  # the plan that the fix leads to, with nothing left open


def diagnose(plan: Plan, run: Run[Problem], given: Plan | None = None) -> list[Advice]:
    """Advice on the run of a tuned plan, best first. Every fix has converged in a real run.

    A fix is a change of `plan`. If that was tuned from the plan `given`, it mends that one too.
    """
    if run.outcome == "converged":
        return []
    case, mender = Case(plan, run), Mender(run.problem, given or plan, plan)
    cause, remedy = cause_of(case)
    fix = mender.fix(remedy)
    if cause.name == "too_slow" and _is_no_faster(fix, case):
        cause, remedy = cause_of(case, ruled_out=cause.name)
        fix = mender.fix(remedy)
    findings = (*_slope_off(case), cause, *_reasons_for(fix, case, cause.name))
    advice = [_advice(cause.name, findings, fix)]
    size = min(max(20, 4 * run.batches.size), run.problem.m)
    if cause.name in ("bouncing", "noisy") and size > run.batches.size:
        larger = {"solver": "minibatch", "batch": size, "epochs": None, "sampling": None}
        if (other := mender.tried(larger)) and other.changes != fix.changes:
            advice.append(_advice(cause.name, (Finding("larger_batches"),), other))
    return advice


def _is_no_faster(fix: Fix, case: Case) -> bool:
    """A larger rate can gain at first, and yet be too large to arrive."""
    comparable = fix.plan.solver != "svd" and fix.plan.scale == case.plan.scale
    return comparable and fix.plan.rate_at(0) <= case.first


def _advice(cause: str, findings: tuple[Finding, ...], fix: Fix) -> Advice:
    text = " ".join(each.text for each in findings)
    return Advice(cause, text, fix.changes, findings, fix.plan)


def _slope_off(case: Case) -> Iterator[Finding]:
    """Where the cost alone would pass for converged, say what does not."""
    run, problem = case.run, case.problem
    if run.outcome == "unfinished" and run.excess <= case.target and problem.optimum is not None:
        j = int(problem.arrival.slope_errors(run.path[-1]).argmax()) + 1
        numbers = {"slope": run.theta[j], "best": problem.optimum[j]}
        unique = problem.fit.rank == problem.d  # otherwise the optimum has many slopes
        yield Finding(
            "slope_off", (numbers | ({"j": j} if problem.d > 2 else {})) if unique else {}
        )


def _reasons_for(fix: Fix, case: Case, cause: str) -> Iterator[Finding]:
    """What a fix does, where the cause does not make that plain."""
    changes, mended = fix.changes, fix.plan
    if "penalty" in changes:
        yield Finding("ridge")
    elif mended.solver == "svd":
        if cause != "ill_conditioned":
            yield Finding("only_svd")
    elif "rule" in changes:
        yield Finding("only_plain", {"rule": case.plan.rule})
    elif mended.scale and not case.plan.scale:
        if case.narrow:
            yield Finding("rounder" if cause == "narrow_valley" else "also_narrow")
    elif cause in ("bouncing", "hops", "noisy") and "solver" not in changes:
        steps = (mended.epochs or 0) * mended.batches(case.problem).per_epoch
        if mended.rate_at(steps - 1) < min(case.last, mended.rate_at(0)):
            yield Finding("decaying")
