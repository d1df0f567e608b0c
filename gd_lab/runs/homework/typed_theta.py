"""θ as a program printed it -> its numbers, and how many digits each was given to."""

import re
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_lab.errors import InputError

ALL_BUT_OVERFLOWED = 1e300  # from here on, the order of a program's sums decides if it overflows

_NUMBER = re.compile(r"[-+]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d{1,4}))?", re.ASCII)
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)")
_WRAPPING = re.compile(
    r"""\b(dtype|requires_grad|grad_fn|device)\s*=\s*[^\s,)]+  # what follows an array's numbers
      | \bshape\s*=\s*\([^)]*\)
      | \b[^\W\d][\w.]*\(                                      # array( or np.float64(
      | \b[^\W\d]\w*(\[\d+\])?\s*[:=]                          # a label, such as theta[0] =
      | [][(){},;]""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class TypedTheta:
    values: Floats
    units: Floats  # of the last digit of each
    is_matrix: bool = False

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.values).all())

    @property
    def is_rough(self) -> bool:
        """Whether it has so few digits, about three, that a fit could be chance."""
        return self.is_finite and bool(self.units.min() > 2e-3 * np.abs(self.values).max())

    def is_rounding_of(self, theta: Floats, slack: Floats | float) -> bool:
        """Whether θ, give or take the slack, rounds to this. Any overflow is like any other."""
        if not self.is_finite:
            return not np.all(np.abs(theta) < ALL_BUT_OVERFLOWED)
        near = np.abs(theta - self.values) <= self.units / 2 + slack
        return bool(np.all(near & np.isfinite(theta)))

    def is_cut_from(self, theta: Floats) -> bool:
        """Whether these are θ's first digits, copied without rounding."""
        rest = (theta - self.values) * np.sign(theta)
        return bool(np.all((rest >= 0) & (rest < self.units)))


def read(text: str) -> TypedTheta:
    """
    >>> read("array([[-3.6303], [ 1.2e+03]])")
    TypedTheta(values=array([  -3.6303, 1200.    ]), units=array([1.e-04, 1.e+02]), is_matrix=True)
    """
    words = _WRAPPING.sub(" ", re.sub("[−–]", "-", text)).split()
    values, units, unpadded = np.array([_number(word) for word in words]).reshape(-1, 3).T
    # numpy pads 5e-05 to 5.0000e-05 beside 5.5126e-02, though both were rounded to one place.
    units = np.minimum(unpadded, units.max(initial=0))
    if all(word.endswith(".0") for word in words):  # as Python prints round(x, 0)
        units = units.clip(min=1)
    # numpy prints an exact 0 as "0.", however many decimals its neighbours get.
    exact = np.array([word.lstrip("-") == "0." for word in words], dtype=bool)
    units = np.where(exact, units.min(initial=1), units)
    return TypedTheta(values, units, is_matrix="[[" in text)


def _number(word: str) -> tuple[float, float, float]:
    """Its value, the unit of its last digit, and that unit without the zeros before a power."""
    if _NOT_FINITE.fullmatch(word.lower()):
        return float(word), 1.0, 1.0
    if word in ("...", "…"):
        raise InputError(
            "Your θ has “...” in place of some numbers. Print them all with tolist(). If it "
            "has a column for each row of data, an (m,) array has met an (m, 1) one."
        )
    if not (parts := _NUMBER.fullmatch(word.lower())):
        raise InputError(
            f"Your θ has “{word[:40]}”, which is not a number. Give only its numbers, intercept "
            "first, like [-3.6303  1.1664]."
        )
    whole, decimals, power = parts.groups("")
    place = int(power or 0) - len(decimals)
    if not power and decimals in ("", "0") and len(whole) > 3 and whole.endswith("0"):
        place = len(whole) - max(3, len(whole.rstrip("0")))  # 340400 may be 340412, rounded
    place = place if float(word) else min(place, 0)
    padding = len(decimals) - len(decimals.rstrip("0")) if power else 0
    return float(word), float(f"1e{place}"), float(f"1e{place + padding}")
