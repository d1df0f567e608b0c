"""What the Learning rate page says about each verdict of a sweep."""

from math import isfinite

from gd_lab.runs.rate_sweep import RateSweep
from gd_lab.text.numbers import counted, number

# Each verdict's title, and what it means.
VERDICTS = {
    "crawling": ("Crawling", "The steps are so short that θ hardly gets anywhere."),
    "steady": ("Steady", "It goes downhill, and a larger rate would get further."),
    "best": ("About the best", "No other rate gets much lower in this many steps."),
    "noisy": ("Noisy", "Each step follows its own few rows too far, so θ bounces about."),
    "zigzag": ("Zigzagging", "Each step jumps across the valley, and the next jumps back."),
    "overshooting": ("Overshooting", "The steps are too long to settle at the bottom."),
    "diverging": ("Diverging", "The steps overshoot so far that the cost grows."),
}


def best_and_limit(swept: RateSweep) -> str:
    steps, rate = counted(swept.horizon, "step"), number(swept.etas[swept.best], 3)
    best = f"The best rate for {steps} is {rate}."
    if isfinite(swept.limit):
        return f"{best} The limit is {number(swept.limit)}."
    return f"{best} This rule has no fixed limit."
