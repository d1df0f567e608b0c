"""Auto: choose what a plan leaves open, so that the run converges and is worth watching."""

from dataclasses import replace
from typing import Any

from gd_core.auto.plan import Plan
from gd_core.auto.theory import by_theory
from gd_core.auto.trials import by_trial
from gd_core.least_squares.bowl import NARROW
from gd_core.problem import Problem
from gd_core.rules import RULES
from gd_core.run import Run
from gd_core.schedules import SCHEDULES


def tune(problem: Problem, plan: Plan) -> tuple[Plan, Run[Problem]]:
    """The plan with nothing left open, and its run.

    Values are proposed in order of effort. The first to converge in a real run are kept, and
    failing that, the ones that came nearest.
    """
    plan = framed(problem, plan)
    if plan.solver == "svd" or (plan.has_rate and plan.epochs):
        return plan, plan.run(problem)
    problem = problem.using(plan.cost, bool(plan.scale))
    proposals = by_theory(problem, plan, plan.linear) if plan.linear else by_trial(problem, plan)
    tried: list[Plan] = []
    best: tuple[Plan, Run[Problem]] | None = None
    for proposal in proposals:
        if proposal in tried:
            continue
        tried.append(proposal)
        run = proposal.run(problem)
        if run.outcome == "converged":
            return proposal, run
        if best is None or run.excess < best[1].excess:
            best = proposal, run
        if sum(each.epochs or 0 for each in tried) >= plan.affordable_epochs(problem):
            break
    assert best is not None
    return best


def framed(problem: Problem, plan: Plan) -> Plan:
    """Settle the sampling, the schedule and the scaling, without changing what a number means."""
    sampling = plan.sampling or ("replace" if plan.solver == "sgd" else "shuffle")
    plan = replace(plan, sampling=sampling)
    for name, known in (("rule", RULES), ("schedule", SCHEDULES)):
        if getattr(plan, name) not in (None, *known):
            raise ValueError(f"Give a {name} out of {', '.join(known)}.")
    # Sampled steps, and RMSprop's, keep their length at the bottom unless the rate decays.
    calm = plan.eta or (plan.batches(problem).full and RULES[plan.rule].settles)
    schedule = plan.schedule or ("constant" if calm and not (plan.t0 or plan.t1) else "decay")
    unused: dict[str, Any] = dict.fromkeys(SCHEDULES[schedule].unused_rates)
    plan = replace(plan, schedule=schedule, **unused)
    if plan.scale is not None:
        return plan
    rate_given = bool(plan.eta or plan.t0 or plan.t1)
    narrow = problem.using(plan.cost, False).condition > NARROW
    return replace(plan, scale=narrow and not rate_given)
