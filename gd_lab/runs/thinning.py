"""Which steps of a long run are kept. The first ones change the most, so they are all kept."""

import numpy as np

from gd_core.arrays import Ints
from gd_core.auto.plan import MAX_STEPS

NEAR = 12  # steps on each side of one that is looked at closely
STRETCH = 400  # steps that are kept from one repeat of a run, for stepping on through
WORKED_FIRST = 12  # steps that are worked out before anyone pauses on them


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


def recorded_steps(last: int, close: range = range(0)) -> Ints:
    """The steps that are kept of a run that ends at step `last`, with all those that are `close`.

    >>> recorded_steps(10_000, range(9_997, 10_020))[-5:].tolist()
    [9957, 9997, 9998, 9999, 10000]
    """
    usual = _RECORDED[: np.searchsorted(_RECORDED, last)]
    every = np.arange(close.start, min(close.stop, last))
    return np.concatenate([usual[usual < close.start], every, usual[usual >= close.stop], [last]])


def around(step: int) -> range:
    """The steps that a closer look at this one shows."""
    return range(max(step - NEAR, 0), step + NEAR + 1)


def stretch(step: int) -> range:
    """The same few hundred steps for any step among them. It holds all that is `around` it.

    >>> stretch(450), stretch(799)
    (range(388, 812), range(388, 812))
    """
    first = step - step % STRETCH
    return range(max(first - NEAR, 0), first + STRETCH + NEAR)


def round_steps(last: int) -> Ints:
    """About ten steps, a round number apart, and the last one.

    >>> round_steps(47).tolist()
    [0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 47]
    """
    gap = _ROUND_GAPS[np.abs(last / _ROUND_GAPS - 10).argmin()]
    return np.append(np.arange(0, last, gap), last)
