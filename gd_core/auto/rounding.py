"""Numbers that are easy to read, and to type back in."""

from math import ceil, floor, log10


def rounded(value: float, up: bool = False) -> float:
    """The nearest number with two significant digits that is not larger, or with `up` smaller.

    >>> rounded(0.11241), rounded(4321, up=True)
    (0.11, 4400.0)
    """
    power = floor(log10(value)) - 1
    digits = value / 10.0**power
    return float(f"{ceil(digits - 1e-9) if up else floor(digits + 1e-9)}e{power}")
