"""How the learning rate changes. A schedule is a function of t, the number of steps taken."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core.arrays import Floats

Schedule = Callable[[Floats], Floats]

RATES = ("eta", "t0", "t1")  # the settings that a schedule's rate is made from


def constant(eta: float) -> Schedule:
    """η(t) = η.

    >>> constant(0.1)(np.array([0, 50]))
    array([0.1, 0.1])
    """
    return lambda t: np.full(np.shape(t), float(eta))


def decay(t0: float, t1: float, first_t: int = 0) -> Schedule:
    """η(t) = t0 / (t + t1), with t from `first_t`. It is half of t0 / t1 when t reaches t1.

    >>> decay(5, 50)(np.array([0, 50]))
    array([0.1 , 0.05])
    """
    return lambda t: t0 / (t + (first_t + t1))


def invscaling(eta: float) -> Schedule:
    """η(t) = η / t^0.25, with t from 1, as in scikit-learn's SGDRegressor.

    >>> invscaling(0.1)(np.array([0, 15]))
    array([0.1 , 0.05])
    """
    return lambda t: eta / np.sqrt(np.sqrt(t + 1))


@dataclass(frozen=True)
class Entry:
    """A schedule that can be chosen by name.

    The parameters of `make` are settings: `eta` or `t0`, to which the rate is proportional, and
    perhaps `t1`, a number of steps, and `first_t`.
    """

    title: str
    make: Callable[..., Schedule]
    formula: str  # η as text, with the settings in braces

    @cached_property
    def settings(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.make).parameters)

    @property
    def rates(self) -> tuple[str, ...]:
        return tuple(name for name in RATES if name in self.settings)

    @property
    def unused_rates(self) -> tuple[str, ...]:
        return tuple(name for name in RATES if name not in self.settings)


SCHEDULES = {
    "constant": Entry("Constant η", constant, "{eta}"),
    "decay": Entry("Decay: t0 / (t + t1)", decay, "{t0} / (t + {t1})"),
    "invscaling": Entry("Slow decay: η / t^¼", invscaling, "{eta} / t^¼"),
}
