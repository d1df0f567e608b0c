"""Which rows each step sees.

Random numbers are used in the textbook's order, so that its loop gives the same run: `randn(d)`
for the start, then `randint(m)` for each row or `permutation(m)` for each epoch.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, repeat
from typing import Self

import numpy as np

from gd_core.arrays import Ints, Rows

SAMPLINGS = ("replace", "shuffle", "ordered")

# What the loop does between two looks at its progress: a few milliseconds' worth.
STEPS_AT_ONCE = 256
NUMBERS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Batches:
    """Batches of `size` out of m rows: drawn with replacement, shuffled each epoch, or in order."""

    m: int
    size: int
    sampling: str

    @classmethod
    def of(cls, m: int, size: int | None, sampling: str | None) -> Self:
        """The batches that `descend` takes for its `batch_size` and `sampling`."""
        if size is None:
            return cls(m, m, "ordered")
        if size < 1 or sampling not in (None, *SAMPLINGS):
            raise ValueError(f"Give a batch_size ≥ 1 and a sampling out of {', '.join(SAMPLINGS)}.")
        return cls(m, min(size, m), sampling or ("replace" if size == 1 else "shuffle"))

    @property
    def per_epoch(self) -> int:
        return -(-self.m // self.size)

    @property
    def full(self) -> bool:
        """Whether every step sees every row."""
        return self.size == self.m and (self.sampling != "replace" or self.m == 1)

    @property
    def smallest(self) -> int:
        """The size of an epoch's last batch, which may be short."""
        return self.size if self.sampling == "replace" else (self.m - 1) % self.size + 1

    def rows_seen(self, steps: Ints) -> Ints:
        """How many rows have been looked at after so many steps."""
        return steps * self.size - steps // self.per_epoch * (self.size - self.smallest)

    def draw(self, rng: np.random.RandomState, wanted: int) -> Rows:
        """About so many row numbers, in the order in which the steps will use them."""
        if self.sampling == "replace":  # each is any of the m rows, whatever came before
            return _random_rows(rng, self.m, wanted)
        places = self.per_epoch * self.size  # in an epoch; the number m marks a spare one
        order = np.tile(np.arange(places).clip(max=self.m), (-(-wanted // places), 1))
        if self.sampling == "shuffle":
            for epoch in order:
                rng.shuffle(epoch[: self.m])
        return order.ravel()


class Sampler:
    """Hands out the rows of a run's steps in order, one step at a time or many."""

    def __init__(self, batches: Batches, seed: int, d: int) -> None:
        self.batches, self.seed, self.d = batches, seed, d
        self._waiting: Rows = np.empty(0, dtype=np.uint8)

    @cached_property
    def _rng(self) -> np.random.RandomState:
        rng = np.random.RandomState(self.seed)
        rng.randn(self.d)  # the start's, even if a start was given
        return rng

    def at_once(self, rows_in_full_batch: int) -> int:
        """How many steps the loop takes in a few milliseconds."""
        rows = rows_in_full_batch if self.batches.full else self.batches.size
        return max(1, min(STEPS_AT_ONCE, NUMBERS_AT_ONCE // (rows * self.d)))

    def take(self, steps: int) -> Rows:
        """The next steps' rows, (steps, size). The row number m fills up a short batch.

        >>> Sampler(Batches(5, 2, "ordered"), seed=0, d=2).take(4).tolist()
        [[0, 1], [2, 3], [4, 5], [0, 1]]
        """
        batches, wanted = self.batches, steps * self.batches.size
        while (missing := wanted - len(self._waiting)) > 0:
            self._waiting = np.concatenate([self._waiting, batches.draw(self._rng, missing)])
        taken, self._waiting = self._waiting[:wanted], self._waiting[wanted:]
        return taken.reshape(steps, batches.size)

    def of_step(self, step: int) -> Rows:
        """The rows of one step, counted from 1, for a sampler that has handed out none yet."""
        at_once = max(1, NUMBERS_AT_ONCE // self.batches.size)
        for done in range(0, step, at_once):
            rows: Rows = self.take(min(at_once, step - done))[-1]
        return rows[rows < self.batches.m]

    def __iter__(self) -> Iterator[Rows | None]:
        """Each step's rows, without end. None stands for them all."""
        if self.batches.full:
            yield from repeat(None)
        per_epoch, smallest = self.batches.per_epoch, self.batches.smallest
        at_once = self.at_once(self.batches.m)
        for done in count(0, at_once):
            for t, rows in enumerate(self.take(at_once).astype(np.intp), start=done + 1):
                yield rows if t % per_epoch else rows[:smallest]


@lru_cache(maxsize=256)  # seeding takes as long as a short run, and auto asks many times
def random_start(seed: int, d: int) -> tuple[float, ...]:
    return tuple(np.random.RandomState(seed).randn(d))


def _random_rows(rng: np.random.RandomState, m: int, wanted: int) -> Rows:
    """About so many draws of `rng.randint(m)`, in half the time.

    That draws below the next power of 2, and throws away what is m or more, one by one. This
    does the same to a whole array.
    """
    span = 1 << (m - 1).bit_length()
    drawn = rng.randint(span, size=int(1.01 * wanted * span / m), dtype=np.uint32)
    narrow = drawn.astype(np.min_scalar_type(m))
    return narrow.compress(narrow < m)
