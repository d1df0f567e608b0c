"""The same steps as the loop takes, many at a time. `fill` is the way in.

On least squares, a plain step on the rows X, y is an affine map of θ:

    θ → θ − k · Xᵀ(Xθ − y) = Aθ + c,   with A = I − k · XᵀX,  c = k · Xᵀy,  k = 2 · weight · η / b

So is a step with momentum, if the velocity is counted as more numbers of θ. Call that the state.
One such map after another is again one: [A₂ | c₂] after [A₁ | c₁] is [A₂A₁ | A₂c₁ + c₂]. So:

1. Cut the steps into blocks, and find every block's map, advancing all the blocks together.
2. Chain the maps, which gives the state that each block starts from.
3. Advance all the blocks together again, from those starts, and write down each step.

Python then loops over the steps of one block only, and numpy does the rest. In the arrays here,
the last axis counts the blocks. The constants were found by timing, and change only the speed.
"""

from collections.abc import Iterable, Iterator
from math import isqrt

import numpy as np

from gd_core.arrays import Floats, Rows
from gd_core.least_squares.forecast import Linear
from gd_core.method import Method
from gd_core.sampling import Batches

LEAST_STEPS = 10  # for each parameter; a shorter run does not repay the setting up
MOST_WORK = 7600  # multiplications a step, at which the scan and the loop are equally fast
CACHED_NUMBERS = 150_000  # of the data, taken at once: few enough for the processor's cache
LEAST_AT_ONCE = 1000  # steps; fewer would leave each numpy call too little to do
LINE_AT_ONCE = 250_000  # steps for `_line_steps`, whose calls each do very little for a step
AT_ONCE_WITH_TOL = 3000  # steps, or a hundredth of the run: any taken after `tol` stops are wasted
BLOCK_LENGTH = 20  # steps, or 5 for each parameter: long enough to make the chaining cheap
FEW_BLOCKS = 64  # chaining this many costs more in numpy calls than in arithmetic


def pays(d: int, batches: Batches, rule: Linear, steps: int) -> bool:
    """Whether the scan would be faster than the loop.

    With a state of n numbers, it follows n + 2 states where the loop follows one. Each takes d·b
    multiplications a step, and the chaining about n² / 16 more.
    """
    n, b = _state_size(d, rule), d if batches.full else batches.size
    return steps >= LEAST_STEPS * n and (n + 2) * (d * b + n * n / 16) <= MOST_WORK


def fill(
    path: Floats, X: Floats, y: Floats, weight: float, ridge: float, rule: Linear, method: Method
) -> Iterator[int]:
    """Write the steps from path[0] into the path. Every so often, yield how many are done."""
    d, batches = X.shape[1], method.batches
    if batches.full:
        batches = Batches.of(len(y), None, None)
    state = np.r_[path[0], np.zeros(d)][: _state_size(d, rule)]
    is_line = (len(state), d, batches.size) == (2, 2, 1) and not ridge
    sampler, at_once = method.sampler(d), _at_once(is_line, d, batches.size, method)
    for done in range(0, method.steps, at_once):
        n = min(at_once, method.steps - done)
        length, blocks = _cut(n, len(state))
        drawn = np.broadcast_to(np.arange(len(y)), (n, len(y))) if batches.full else sampler.take(n)
        rows = _by_block(drawn, length, blocks)
        if is_line:
            firsts = np.arange(done, done + length * blocks, length, dtype=float)
            ks = (method.rate(firsts + i) * (2 * weight * rule.a) for i in range(length))
            states = _line_steps(state, X[:, 1], y, rows[:, 0], ks)
        else:
            etas = _by_block(method.rate(np.arange(done, done + n, dtype=float)), length, blocks)
            states = _steps(state, X, y, rows, etas.copy(), weight, ridge, rule)
        _write(states[:, :d], path[done + 1 : done + n + 1])
        state = states[(n - 1) % length, :, (n - 1) // length].copy()
        yield done + n


def _state_size(d: int, rule: Linear) -> int:
    return 2 * d if rule.b * rule.c else d


def _at_once(is_line: bool, d: int, b: int, method: Method) -> int:
    """How many steps to scan together."""
    steps = LINE_AT_ONCE if is_line else CACHED_NUMBERS // (b * (d + 1))
    if method.tol is not None:
        steps = min(steps, max(AT_ONCE_WITH_TOL, method.steps // 100))
    return max(steps, LEAST_AT_ONCE)


def _cut(n: int, d: int) -> tuple[int, int]:
    """The length and the number of the blocks for n steps.

    Python's work grows with the length, and the chaining's with the number, so in a short run
    both go as √n. The number can be halved again and again down to FEW_BLOCKS, as `_starts` does.
    """
    length = max(2, min(isqrt(n * d) // 12, max(BLOCK_LENGTH, 5 * d)))
    power_of_two = 1 << ((n - 1) // (length * FEW_BLOCKS)).bit_length()
    return length, -(-n // (length * power_of_two)) * power_of_two


def _by_block(values: np.ndarray, length: int, blocks: int) -> np.ndarray:
    """(n, …) to (length, …, blocks). Zeros fill up the end, and their steps are thrown away."""
    if spare := blocks * length - len(values):
        values = np.concatenate([values, np.zeros((spare, *values.shape[1:]), values.dtype)])
    return values.reshape(blocks, length, -1).transpose(1, 2, 0)


def _write(steps: Floats, thetas: Floats) -> None:
    """The inverse of `_by_block`, from (length, d, blocks) into (n, d)."""
    length, d, _ = steps.shape
    whole, rest = divmod(len(thetas), length)
    thetas[: whole * length].T.reshape(d, whole, length)[:] = steps[..., :whole].transpose(1, 2, 0)
    if rest:
        thetas[-rest:] = steps[:rest, :, whole]


def _steps(
    start: Floats,
    X: Floats,
    y: Floats,
    rows: Rows,
    etas: Floats,
    weight: float,
    ridge: float,
    rule: Linear,
) -> Floats:
    """The state after each step, (length, n, blocks), for rows (length, b, blocks)."""
    m, n, (length, b, blocks) = len(y), len(start), rows.shape
    X, y = X.T.take(rows, axis=1, mode="clip").swapaxes(0, 1), y.take(rows, mode="clip")
    factors = np.full((length, 1, 1), 2 * weight / b)
    if rows.max() == m:  # this row number only fills up a short batch, and must add nothing
        real = rows < m
        X *= real[:, None]
        factors = 2 * weight / real.sum(axis=1, keepdims=True)

    # Step the unit vectors with y = 0, and they become the columns of A. Step a state of 0 with the
    # real y, and it becomes c. Finding A as a difference would lose digits when y is large.
    maps = np.repeat(np.eye(n, n + 1)[:, :, None], blocks, axis=2)
    targets = np.zeros((b, n + 1, blocks))
    for i in range(length):
        targets[:, n] = y[i]
        _step(maps, X[i, :, :, None], targets, factors[i], ridge, etas[i], rule)

    state, states = _starts(maps, start).copy(), np.empty((length, n, blocks))
    for i in range(length):
        _step(state, X[i], y[i], factors[i], ridge, etas[i], rule)
        states[i] = state
    return states


def _step(
    state: Floats, X: Floats, y: Floats, factor: Floats, ridge: float, eta: Floats, rule: Linear
) -> None:
    """One step in every block at once, in place, for a state (n, …), X (d, b, …) and y (b, …).

    The gradient is factor · Xᵀ(Xθ − y), plus ridge · θj for each slope.
    """
    theta, v = state[: len(X)], state[len(X) :]
    r = np.einsum("db...,d...->b...", X, theta)
    r -= y
    size = 1 if len(v) else rule.a * eta  # without a velocity, g can be the whole step at once
    r *= factor * size
    g = np.einsum("db...,b...->d...", X, r)
    if ridge:
        g[1:] += ridge * size * theta[1:]
    if not len(v):
        theta -= g
        return
    theta -= eta * (rule.a * g + rule.b * v)
    v *= rule.keep
    v += rule.c * g


def _line_steps(start: Floats, xs: Floats, ys: Floats, rows: Rows, ks: Iterable[Floats]) -> Floats:
    """`_steps` for plain steps on one x and one row, where runs are longest: up to twice as fast.

    It leaves out the column of ones, and does all its sums in place.
    """
    length, blocks = rows.shape
    steps, (r, rx) = np.empty((length, 3, blocks)), np.empty((2, blocks))
    rows = np.ascontiguousarray(rows)
    for step, narrow, k in zip(steps, rows, ks, strict=True):
        drawn = narrow.astype(np.intp)  # or each `take` would convert it
        xs.take(drawn, out=step[0], mode="wrap")
        ys.take(drawn, out=step[1], mode="wrap")
        step[2] = k

    # Going backwards, one more step in front of θ → Aθ + c is [A | c] −= k · A(1, x) ⊗ (1, x, −y).
    maps = np.repeat(np.eye(2, 3)[..., None], blocks, axis=2)
    map_rows = [tuple(row) for row in maps]
    for x, y, k in steps[::-1]:
        for a0, a1, c in map_rows:
            np.multiply(a1, x, out=r)
            r += a0
            r *= k
            a0 -= r
            a1 -= np.multiply(r, x, out=rx)
            r *= y
            c += r

    # Each step's result takes the place of its y and its x.
    intercept, slope = _starts(maps, start)
    for x, y, k in steps:
        np.multiply(slope, x, out=r)
        r += intercept
        r -= y
        r *= k
        x *= r
        intercept, slope = np.subtract(intercept, r, out=y), np.subtract(slope, x, out=x)
    return steps[:, 1::-1]


def _starts(maps: Floats, start: Floats) -> Floats:
    """Where each block begins, (d, blocks), given the blocks' maps [A | c], (d, d + 1, blocks).

    Join neighbours into blocks of twice the length, solve those, and fill in between.
    """
    d, _, blocks = maps.shape
    if blocks <= FEW_BLOCKS:
        return _few_starts(maps, start)
    first, second = maps[..., 0::2].copy(), maps[..., 1::2].copy()
    joined = np.einsum("ijn,jkn->ikn", second[:, :d], first)
    joined[:, d] += second[:, d]
    starts = np.empty((d, blocks))
    starts[:, 0::2] = even = _starts(joined, start)
    starts[:, 1::2] = np.einsum("ijn,jn->in", first[:, :d], even) + first[:, d]
    return starts


def _few_starts(maps: Floats, start: Floats) -> Floats:
    """`_starts` in fewer calls: as square matrices, each map takes in 1, 2, 4, … before it."""
    d, _, blocks = maps.shape
    chain = np.zeros((blocks, d + 1, d + 1))
    chain[0, :d, d], chain[1:, :d], chain[:, d, d] = start, maps[..., :-1].transpose(2, 0, 1), 1
    for reach in (1 << power for power in range((blocks - 1).bit_length())):
        chain[reach:] = chain[reach:] @ chain[:-reach]
    return chain[:, :d, d].T
