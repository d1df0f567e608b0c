"""Why a run did not converge, and a change of settings that has been tried and does."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gd_core.advice.causes import AFRESH, Changes, cause_of
from gd_core.advice.sentences import Finding
from gd_core.auto.plan import Plan
from gd_core.auto.tuning import tune
from gd_core.problem import Problem
from gd_core.run import Run


@dataclass(frozen=True)
class Advice:
    """A cause in a sentence or two, and the settings that mend it."""

    cause: str
    text: str
    fix: Changes
    findings: tuple[Finding, ...] = ()  # what the text says, as data


def diagnose(plan: Plan, run: Run[Problem]) -> list[Advice]:
    """Advice on the run of a tuned plan, best first. Every fix has converged in a real run."""
    if run.outcome == "converged":
        return []
    cause, remedy = cause_of(plan, run)
    fix = next(filter(None, (_tried(plan, run, each) for each in _stronger(remedy, plan, run))))
    findings = [cause]
    if fix == {"solver": "svd"} and fix != remedy:
        findings.append(Finding("only_svd"))
    elif "rule" in fix:
        findings.append(Finding("only_plain", {"rule": plan.rule}))
    advice = [_advice(cause.name, findings, fix)]
    if cause.name == "bouncing":
        size = min(max(20, 4 * run.batches.size), run.problem.m)
        larger = {"solver": "minibatch", "batch": size, "epochs": None, "sampling": None}
        if other := _tried(plan, run, larger):
            advice.append(_advice(cause.name, [Finding("larger_batches")], other))
    return advice


def _advice(cause: str, findings: list[Finding], fix: Changes) -> Advice:
    return Advice(cause, " ".join(each.text for each in findings), fix, tuple(findings))


def _stronger(remedy: Changes, plan: Plan, run: Run[Problem]) -> Iterator[Changes]:
    """The cause's own remedy, then ever larger changes. The last one cannot fail."""
    yield remedy
    remedy = remedy | AFRESH | {"scale": None, "tol": None}
    yield remedy
    if not run.batches.full and plan.sampling == "ordered":
        yield (remedy := remedy | {"sampling": "shuffle"})
    if plan.rule != "plain":
        yield (remedy := remedy | {"rule": "plain"})
    if not run.batches.full:
        yield remedy | {"solver": "batch"}
    yield {"solver": "svd"}


def _tried(plan: Plan, run: Run[Problem], changes: Changes) -> Changes | None:
    """The changes with their autos worked out, if they converge."""
    mended, result = tune(run.problem, replace(plan, **changes))
    if result.outcome != "converged":
        return None
    if mended.solver == "svd":
        return {"solver": "svd"}
    # Whatever auto could choose otherwise is spelled out, so that the fix repeats this very run.
    spelled = {*AFRESH, "scale", *(["sampling"] if mended.solver != plan.solver else [])}
    return {
        name: value
        for name, value in vars(mended).items()
        if (value is not None if name in spelled else value != getattr(plan, name))
    }
