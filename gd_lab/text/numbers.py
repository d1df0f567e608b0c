"""Numbers as they are shown: a few digits, and a true minus sign."""

from gd_core.arrays import Floats


def number(value: float, digits: int = 4) -> str:
    """
    >>> number(-3.81156), number(25792.2), number(6.7789e-05), number(1.7e12)
    ('−3.812', '25,792', '6.779e−05', '1.7e+12')
    """
    whole = 10**digits <= abs(value) < 1e9
    return (f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}").replace("-", "−")


def vector(values: Floats, digits: int = 4) -> str:
    parts = [f"{value + 0.0:.{digits}g}" for value in values.tolist()]
    return f"({', '.join(parts)})".replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
