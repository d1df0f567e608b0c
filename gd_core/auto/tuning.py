"""Auto: choose what a plan leaves open, so that the run converges and is worth watching."""

from dataclasses import replace
from typing import Any

from gd_core.auto.noise import batch_curvature
from gd_core.auto.plan import Plan
from gd_core.auto.theory import SHOWN_STEPS, by_theory
from gd_core.auto.trials import by_trial
from gd_core.least_squares.bowl import NARROW
from gd_core.losses import LOSSES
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
    problem = plan.posed(problem)
    if not problem.bowl.has_bottom:
        plan = _to_show(problem, plan)
        return plan, plan.run(problem)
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


def _to_show(problem: Problem, plan: Plan) -> Plan:
    """With no optimum, no run can arrive. This one goes safely downhill, for long enough to see."""
    batches = plan.batches(problem)
    first = (
        1 / batch_curvature(problem, batches.smallest) / plan.linear.gain if plan.linear else 0.1
    )
    plan = plan.starting_at(first, t1=SHOWN_STEPS)
    return plan if plan.epochs else plan.lasting(problem, SHOWN_STEPS / batches.per_epoch)


def framed(problem: Problem, plan: Plan) -> Plan:
    """Settle the sampling, the schedule and the scaling, without changing what a number means."""
    sampling = plan.sampling or ("replace" if plan.solver == "sgd" else "shuffle")
    plan = replace(plan, sampling=sampling)
    if plan.rule not in RULES or plan.cost not in LOSSES:
        raise ValueError(
            f"Give a rule out of {', '.join(RULES)}, and a cost of {', '.join(LOSSES)}."
        )
    # Sampled steps, RMSprop's and those on a corner stay long at the bottom, unless η decays.
    settles = RULES[plan.rule].settles and not LOSSES[plan.cost].has_corner
    plan = with_schedule(plan, settles and plan.batches(problem).full)
    # Scaling would change the meaning of a rate, and of a penalty's strength.
    given = plan.eta or plan.t0 or plan.t1 or (plan.penalty != "none" and plan.strength is not None)
    if plan.penalty != "none" and plan.strength is None:
        plan = replace(plan, strength=1.0)
    if plan.scale is not None:
        return plan
    return replace(plan, scale=not given and problem.using("mse", False, "none").condition > NARROW)


def with_schedule(plan: Plan, settles: bool) -> Plan:
    """The plan with its schedule chosen, and without the rates that this has no use for.

    `settles` says whether its steps come to rest at a constant rate.
    """
    constant = (plan.eta or settles) and not (plan.t0 or plan.t1)
    schedule = plan.schedule or ("constant" if constant else "decay")
    if schedule not in SCHEDULES:
        raise ValueError(f"Give a schedule out of {', '.join(SCHEDULES)}.")
    unused: dict[str, Any] = dict.fromkeys(SCHEDULES[schedule].unused_rates)
    return replace(plan, schedule=schedule, **unused)
