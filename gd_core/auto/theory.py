"""Rates and lengths worked out from the bowl, for rules whose steps are linear in the gradient.

Two facts do all the work. A step shrinks the error along an axis of curvature λ by 1 − ηλ, so
the steepest axis limits η, and the flattest sets how long it takes. And sampled steps keep
bouncing at an excess that is proportional to η, so their rate has to end small.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import log, sqrt

from gd_core.auto.noise import batch_curvature, noise_floor
from gd_core.auto.plan import MAX_STEPS, Plan
from gd_core.auto.rounding import rounded
from gd_core.least_squares.bowl import NARROW
from gd_core.least_squares.forecast import Linear
from gd_core.problem import Problem

# How many steps auto will wait for: each is about a second's work, or a few.
PATIENT_STEPS = 100_000  # for a rate that was given
LONGEST_STEPS = 1_000_000  # for full batches at a rate of its own
LOOPED_STEPS = 300_000  # for steps that the scan cannot take

# What makes a run worth watching.
FEWEST_STEPS = 20
SHOWN_STEPS = 1_000  # enough to show a run that will not arrive
SHOWN_NOISY_STEPS = 5_000  # likewise, for sampled steps
SHOWN_NOISY_EPOCHS = 50  # the textbook's length for SGD, in which its noise can be seen
GENTLE = 0.5  # ηλ on the steepest axis: the error there halves with each step, with no overshoot

# Margins, since a forecast knows no noise and looks only at some steps.
SPARE_FOLDS = 3  # the excess is aimed e³, or 20 times, lower than it has to be
SPARE_EXCESS = 10  # the epochs are enough for an excess this many times lower
SHY_OF_BEST = 0.95  # at the fastest rate itself, the steepest axis would swing for the whole run
LEAST_DECAY = 4  # a sampled run's rate falls at least this many times
# For each try at a sampled run: how many times its noise is under the target, and how many times
# further it could travel than it needs to. A run that misses by bad luck is tried with more.
MARGINS = ((5, 1), (20, 1.5), (80, 2))
PATIENCE = (4, 16, 64)  # times as many steps, off a perfect bowl

COSTLY_BATCH = 1000  # rows; steps this large are not spent on waiting out noise that is not there
EXACT = 1e-20  # the excess at which the ten printed digits of θ are right


def by_theory(problem: Problem, plan: Plan, rule: Linear) -> Iterator[Plan]:
    """Plans with nothing left open, the least effort first.

    Far from its bottom, a cost that is no perfect bowl is flatter than the forecast knows. So
    there each plan is followed by slower ones.
    """
    proposal = plan
    for proposal in _proposals(problem, plan, rule):
        yield proposal
    # At a given rate, waiting longer seldom cures the noise of sampled steps, and takes seconds.
    patience = PATIENCE[:1] if plan.has_rate and not plan.batches(problem).full else PATIENCE
    for times in () if problem.is_quadratic else patience:
        yield _prolonged(problem, plan, proposal, times)


def _prolonged(problem: Problem, given: Plan, plan: Plan, times: int) -> Plan:
    """As far as it was left open, the same rates for so many times as many steps."""
    if plan.t1 and not (given.t0 or given.t1):
        plan = replace(plan, t0=plan.t0 and rounded(times * plan.t0), t1=rounded(times * plan.t1))
    return plan if given.epochs else plan.lasting(problem, times * (plan.epochs or 1))


def _proposals(problem: Problem, plan: Plan, rule: Linear) -> Iterator[Plan]:
    batches = plan.batches(problem)
    if plan.has_rate:
        yield _timed(problem, plan, PATIENT_STEPS, epochs=0 if batches.full else SHOWN_NOISY_EPOCHS)
        return
    steepest, flattest = problem.bowl.steepest, float(problem.bowl.near.curvatures[-1])
    flattest = max(flattest, 1e-30 * steepest)
    # The number of times that the excess must shrink by a factor of e.
    far = float(problem.excess(problem.cost(plan.origin(problem)))) / _target(problem, plan)
    folds = log(min(max(far, 1), 1e300)) + SPARE_FOLDS
    propose = (
        _for_full_batches if batches.full and not problem.loss.has_corner else _for_sampled_batches
    )
    yield from propose(problem, plan, rule, steepest, flattest, folds)


def _for_full_batches(
    problem: Problem, plan: Plan, rule: Linear, steepest: float, flattest: float, folds: float
) -> Iterator[Plan]:
    """A gentle rate if the bowl is round enough for that, and then about the fastest.

    Plain steps are fastest at η = 2 / (λmax + λmin), where both ends shrink alike. With momentum,
    the flattest axis begins to swing at ηλ = (1 − √β)², and a few times that is as fast as any.
    """
    beta = rule.keep
    fastest = SHY_OF_BEST * 2 / (steepest + flattest)
    if beta:
        fastest = min(1 / steepest, 4 * (1 - sqrt(beta)) ** 2 / flattest)
    gentle = min(GENTLE / steepest, fastest)
    for first in (gentle, fastest) if steepest < NARROW * flattest else (fastest,):
        # A rate that decays is to halve only after twice the steps that the flattest axis needs.
        t1 = folds * (1 - beta) / (flattest * first) + FEWEST_STEPS / (1 - beta)
        first /= rule.gain * (1 - beta)  # 1, unless the rule scales its gradient
        yield _timed(problem, plan.starting_at(first, t1), LONGEST_STEPS)


def _for_sampled_batches(
    problem: Problem, plan: Plan, rule: Linear, steepest: float, flattest: float, folds: float
) -> Iterator[Plan]:
    """Start at a rate that is safe for the farthest row, and end at one whose noise is small.

    On the way, the flattest axis must lose its folds: 2λ · Ση ≥ folds. With η = t0 / (t + t1),
    Ση = t0 · log(first η / last η), and t0 must also be 1 / λ or more, or the rate dies out early.
    """
    batches = plan.batches(problem)
    first = min(GENTLE / steepest, 1 / batch_curvature(problem, batches.smallest))
    # On all the rows, only the d that the optimum goes through change their pull from step to step.
    size = batches.m**2 / problem.d if batches.full else batches.smallest
    noise = max(noise_floor(problem, size), 1e-300)
    # The cost's own target is often enough for the slopes too, and makes a shorter run.
    tries = [
        (problem.arrival.close_enough(batches), *MARGINS[0]),
        *((_target(problem, plan), *m) for m in MARGINS),
    ]
    for target, quieter, further in tries:
        quiet = target / quieter / noise
        last = min(first / LEAST_DECAY, quiet)
        t0 = further * max(1, folds / (2 * log(first / last))) / flattest
        begin, steps, t1 = first, t0 / last, t0 / first
        if "t0" not in plan.takes:  # the fall is not ours to choose, so count on the last rate
            t1 = steps = further * folds / (2 * flattest * last)
            shape = plan.starting_at(1, t1)
            begin = min(first, last * shape.rate_at(0) / shape.rate_at(max(steps - 1, 0)))
        if not batches.full and batches.size > COSTLY_BATCH and quiet > first:
            steps = 0
        yield _timed(problem, plan.starting_at(begin / rule.gain, t1), MAX_STEPS, steps)


def _target(problem: Problem, plan: Plan) -> float:
    """An excess at which the run is sure to count as converged."""
    return min(problem.arrival.close_enough(plan.batches(problem)), problem.arrival.safe_excess)


def _timed(problem: Problem, plan: Plan, budget: int, steps: float = 0, epochs: float = 0) -> Plan:
    """Fill in the epochs: enough to arrive, if that is within the budget of steps.

    The run is stretched to at least `steps`, and while that is cheap, to at least `epochs`.
    """
    if plan.epochs:
        return plan
    batches = plan.batches(problem)
    if not problem.has_shortcut(batches, plan.linear, budget):
        budget = min(budget, LOOPED_STEPS)
    needed = max(steps, plan.steps_needed(problem, _target(problem, plan) / SPARE_EXCESS))
    needed = max(needed, FEWEST_STEPS)
    if (
        needed > budget
        and plan.steps_needed(problem, problem.arrival.close_enough(batches)) < budget
    ):
        needed = budget  # it may still arrive, though without the margins
    elif needed > budget:
        needed = SHOWN_STEPS if batches.full else SHOWN_NOISY_STEPS
    elif (
        batches.full and not problem.loss.has_corner
    ):  # go on until θ is exact, if that takes at most three times as long
        needed = max(needed, min(plan.steps_needed(problem, EXACT), 3 * needed, PATIENT_STEPS))
    needed = max(needed, min(epochs * batches.per_epoch, SHOWN_NOISY_STEPS))
    return plan.lasting(problem, rounded(needed / batches.per_epoch, up=True))
