"""How a gradient g becomes a step: θ ← θ − η · direction.

Each rule is torch.optim's, with its default constants. It returns the direction, and what it
remembers for the next step: a velocity v and a sum or mean s of squares, both 0 at first.
t counts the steps from 1, and β is the momentum.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats

Move = tuple[Floats, Floats, Floats]
Rule = Callable[[Floats, Floats, Floats, int, float], Move]


def plain(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
    """Straight downhill."""
    return g, v, s


def momentum(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
    """Keep β of the last step's velocity."""
    v = beta * v + g
    return v, v, s


def nesterov(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
    """Momentum that looks one step ahead."""
    v = beta * v + g
    return g + beta * v, v, s


def adagrad(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
    """Divide by the root of all the squared gradients so far."""
    s = s + g * g
    return g / (np.sqrt(s) + 1e-10), v, s


def rmsprop(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
    """Divide by the root mean square of the recent gradients."""
    s = 0.99 * s + 0.01 * g * g
    return g / (np.sqrt(s) + 1e-8), v, s


def adam(g: Floats, v: Floats, s: Floats, t: int, beta: float) -> Move:
    """The recent gradients' mean, divided by their root mean square."""
    v = beta * v + (1 - beta) * g
    s = 0.999 * s + 0.001 * g * g
    mean, square = v / (1 - beta**t), s / (1 - 0.999**t)  # both began at 0, so scale them up
    return mean / (np.sqrt(square) + 1e-8), v, s


@dataclass(frozen=True)
class Entry:
    """What the lab must be told about a rule. The rest it finds out by calling it."""

    title: str
    step: Rule
    settles: bool = True  # whether its steps shrink at the bottom, even at a constant rate

    @property
    def uses_beta(self) -> bool:
        one = np.ones(1)
        low, high = (self.step(one, 2 * one, one, 2, beta) for beta in (0.2, 0.7))
        return not np.array_equal(low, high)

    def has_velocity(self, beta: float) -> bool:
        """Whether it goes on moving where the gradient is 0."""
        one = np.ones(1)
        return bool(self.step(0 * one, one, one, 2, beta)[0].any())


RULES = {
    "plain": Entry("Plain", plain),
    "momentum": Entry("Momentum", momentum),
    "nesterov": Entry("Nesterov", nesterov),
    "adagrad": Entry("Adagrad", adagrad),
    "rmsprop": Entry("RMSprop", rmsprop, settles=False),
    "adam": Entry("Adam", adam),
}
