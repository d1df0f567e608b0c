"""The letters of the mathematics. Subscripts are characters, so plots and tables show them too."""

THETA, ETA = "θ", "η"
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def coefficient(j: int) -> str:
    """
    >>> coefficient(0), coefficient(12)
    ('θ₀', 'θ₁₂')
    """
    return THETA + lowered(str(j))


def lowered(digits: str) -> str:
    return digits.translate(_LOWERED)
