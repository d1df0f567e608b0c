"""A descent as a student might have written it, carried out by the core's own loop."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice, repeat

import numpy as np
from numpy.typing import ArrayLike

from gd_core import Objective, Plan, Problem
from gd_core.arrays import Floats, Rows
from gd_core.descent import loop
from gd_core.method import Method
from gd_core.rules import RULES, Move, Rule
from gd_core.sampling import Batches

Gradient = Callable[[Problem, Floats, Rows | None], Floats]
Progress = Callable[[float], None]

NUMBERS_A_STEP = 4000  # a step on this many numbers takes about twice as long as one on a few
STEPS_AT_ONCE = 256  # of the smallest kind, between two reports of progress
NUDGE = 1e-13  # of the rate: some hundred times what another order of sums would change
PROBE = 2.0**200  # so long that the step's constant part is lost beside it, and exact to divide by


@dataclass(frozen=True, eq=False)
class Program:
    """With the defaults, it is right. Unlike a run of the lab, it goes on until θ overflows."""

    problem: Problem
    plan: Plan  # with nothing left open
    start: Floats  # in the coordinates descended in
    gradient: Gradient = Problem.gradient
    factor: float = 1  # on the whole gradient, a penalty's part included
    turns: Floats | None = None  # (k, d): 1 for the coefficients that move in each turn of a step
    extra_steps: int = 0
    reads_every_row: bool = False  # even where a few could stand for them all

    @property
    def batches(self) -> Batches:
        return self.plan.batches(self.problem)

    @property
    def repeats_its_rows(self) -> bool:
        """Whether every epoch has the same batches, as any other program's would be."""
        return self.batches.full or self.batches.sampling == "ordered"

    def work(self, epochs: int) -> float:
        """About how long `end` takes, counted in steps on a few rows."""
        looped = self.problem.d + 1 if self._can_leap(epochs) else epochs
        return looped * self.batches.per_epoch * self._work_a_step

    def end(self, epochs: int, progress: Progress = lambda share: None) -> Floats:
        """θ after so many epochs, and the extra steps."""
        theta, steps = self.start, epochs * self.batches.per_epoch + self.extra_steps
        if self._can_leap(epochs):
            epochs, steps = divmod(steps, self.batches.per_epoch)
            theta = self._leap(epochs, progress)
        for piece in self._pieces(theta, steps, progress):
            theta = piece[-1]
        return theta

    def rounding_reach(self, epochs: int, progress: Progress) -> Floats:
        """How far from this path another strays, whose rate differs only as if by rounding."""
        reach, steps = np.zeros_like(self.start), epochs * self.batches.per_epoch
        if self._can_leap(epochs):  # an affine map magnifies an error no more than θ itself
            return reach
        nudged = self._pieces(self.start, steps, lambda share: None, rate=1 + NUDGE)
        for one, other in zip(self._pieces(self.start, steps, progress), nudged, strict=False):
            reach = np.fmax(reach, np.abs(np.subtract(one, other)).max(axis=0))
        return reach

    @property
    def _work_a_step(self) -> float:
        few = self.batches.full and not self.reads_every_row
        rows = self.problem.rows_in_full_batch if few else self.batches.size
        turns = 1 if self.turns is None else len(self.turns)
        return turns * (1 + rows * self.problem.d / NUMBERS_A_STEP)

    def _can_leap(self, epochs: int) -> bool:
        """Whether every epoch is the same affine map of θ, and there are enough to repay that."""
        plan, problem = self.plan, self.problem
        alike = plan.rule == "plain" and plan.schedule == "constant" and self.repeats_its_rows
        return alike and problem.is_quadratic and epochs > 2 * (problem.d + 1)

    def _leap(self, epochs: int, progress: Progress) -> Floats:
        """Find an epoch's map θ → Aθ + c by running the loop, and raise it to a power."""
        d, ends = self.problem.d, []
        for done, probe in enumerate(PROBE * np.eye(d + 1, d)):  # the last is 0, and gives c
            one_epoch = replace(self, start=probe, extra_steps=0)
            ends.append(one_epoch.end(1, part_of(progress, done, 1, d + 1)))
        epoch = np.eye(d + 1)
        epoch[:d, :d], epoch[:d, d] = (np.array(ends[:d]) - ends[d]).T / PROBE, ends[d]
        theta: Floats = (np.linalg.matrix_power(epoch, epochs) @ np.r_[self.start, 1])[:d]
        return theta

    def _pieces(
        self, theta: Floats, steps: int, progress: Progress, rate: float = 1
    ) -> Iterator[list[Floats]]:
        """θ after each step, a few milliseconds' worth at a time."""
        thetas, done = islice(self._thetas(theta, steps, rate), steps), 0
        at_once = max(1, int(STEPS_AT_ONCE / self._work_a_step))
        while np.isfinite(theta).all() and (piece := list(islice(thetas, at_once))):
            theta, done = piece[-1], done + len(piece)
            progress(done / steps)
            yield piece

    def _thetas(self, theta: Floats, steps: int, rate: float) -> Iterator[Floats]:
        plan, objective = self.plan, _AsWritten(self)
        epochs = -(-steps // self.batches.per_epoch)
        method = Method(plan.rate, self.batches, epochs, plan.seed, plan.rule, plan.beta, None)
        etas, batches = (rate * eta for eta in method.etas()), method.sampler(len(theta))
        rule, turns = RULES[plan.rule].step, self.turns
        if turns is None:
            return loop(objective, theta, etas, batches, rule, plan.beta)
        # Each turn is a step of the loop, on the same rows, with a rate of 0 for those that wait.
        k, rule = len(turns), _in_turns(rule, turns)
        rates = chain.from_iterable(eta * turns for eta in etas)
        rows = chain.from_iterable(repeat(each, k) for each in batches)
        return islice(loop(objective, theta, rates, rows, rule, plan.beta), k - 1, None, k)


def part_of(progress: Progress, before: float, size: float, whole: float) -> Progress:
    """Progress in one part of a job, told as progress in the whole."""
    return lambda share: progress((before + share * size) / whole)


def _in_turns(rule: Rule, turns: Floats) -> Rule:
    """The rule, which remembers only the gradient of the coefficients whose turn it is."""
    moving = cycle(turns > 0)

    def taking_turns(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
        these = next(moving)
        direction, new_v, new_s = rule(g, v, s, (t - 1) // len(turns) + 1, beta)
        if new_v is v and new_s is s:
            return direction, v, s
        return direction, np.where(these, new_v, v), np.where(these, new_s, s)

    return taking_turns


class _AsWritten(Objective):
    """The problem, with the gradient that a program takes for it."""

    def __init__(self, program: Program) -> None:
        self.program, self.pull = program, abs(program.factor) * program.problem.pull

    def cost(self, theta: Floats) -> Floats:
        return self.program.problem.cost(theta)

    def gradient(self, theta: Floats, rows: Rows | None = None) -> Floats:
        program = self.program
        g = program.gradient(program.problem, theta, rows)
        return g if program.factor == 1 else program.factor * g

    def starting_point(self, start: ArrayLike | None, seed: int) -> Floats:
        return self.program.start
