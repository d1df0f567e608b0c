"""Which steps of a long run are kept. The first ones change the most, so they are all kept."""

import numpy as np

from gd_core.arrays import Ints
from gd_core.auto.plan import MAX_STEPS


def thinned(count: int, first: int, most: int, geometric: bool = False) -> Ints:
    """At most `most` of the indexes below `count`: the `first` few, then spread up to the last.

    The spread is even or, if `geometric`, each gap is the same share longer than the one before.

    >>> thinned(101, first=4, most=7).tolist()
    [0, 1, 2, 3, 4, 52, 100]
    >>> thinned(101, first=4, most=7, geometric=True).tolist()
    [0, 1, 2, 3, 4, 20, 100]
    """
    spread = np.geomspace if geometric else np.linspace
    later = spread(min(first, count - 1), count - 1, most - first).round()
    kept = np.r_[np.arange(min(first, count)), later].astype(np.int64)
    once: Ints = kept[np.diff(kept, prepend=-1) > 0]  # rounding repeats some
    return once


# Every step up to 125, then 0.8 % apart. All runs share these, so a paused step is in the next run.
_RECORDED = thinned(MAX_STEPS + 1, first=125, most=1340, geometric=True)
_ROUND_GAPS = np.outer(10 ** np.arange(7), [1, 2, 3, 4, 5, 6, 8, 15, 25]).ravel()


def recorded_steps(last: int) -> Ints:
    """The steps that are kept of a run that ends at step `last`."""
    return np.append(_RECORDED[: np.searchsorted(_RECORDED, last)], last)


def round_steps(last: int) -> Ints:
    """About ten steps, a round number apart, and the last one.

    >>> round_steps(47).tolist()
    [0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 47]
    """
    gap = _ROUND_GAPS[np.abs(last / _ROUND_GAPS - 10).argmin()]
    return np.append(np.arange(0, last, gap), last)
