"""The θ that someone's own loop collected, as one array."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_lab.errors import InputError
from gd_lab.runs.study import Study
from gd_lab.text.names import short
from gd_lab.text.numbers import counted
from gd_lab.text.own_path import IN_PLACE

WANTED = "path must be a list with your θ at each step"


def as_array(path: Any, study: Study, intercept_at: int = 0) -> Floats:
    """(n, d), with the intercept first. An entry may be (d,), (d, 1) or (1, d)."""
    if isinstance(path, str | Mapping) or not isinstance(path, Iterable):
        raise InputError(f"{WANTED}, not a {type(path).__name__}.")
    entries = np.atleast_1d(np.asarray(path)) if hasattr(path, "shape") else list(path)
    if not len(entries):
        raise InputError(f"{WANTED}, and it is empty.")
    thetas = _stacked(entries, study)
    if _are_one_array(entries, thetas):
        which = "all" if _share(entries[0], entries[-1]) else "all, after the first,"
        raise InputError(
            f"The entries of path are {which} the same array, so they hold only the last θ. "
            + IN_PLACE
        )
    if 0 < intercept_at < study.problem.d:
        return np.insert(np.delete(thetas, intercept_at, 1), 0, thetas[:, intercept_at], 1)
    return thetas


def _stacked(entries: Any, study: Study) -> Floats:
    d = study.problem.d
    with suppress(TypeError, ValueError):  # entries that differ are looked at one by one
        if _is_theta((thetas := np.asarray(entries, dtype=float)).shape[1:], d):
            return thetas.reshape(-1, d)
    rows = []
    for i, entry in enumerate(entries):
        try:
            theta = np.asarray(entry, dtype=float)
        except (TypeError, ValueError):
            raise InputError(f"{WANTED}, and path[{i}] is not an array of numbers.") from None
        if not _is_theta(theta.shape, d):
            raise InputError(_misfit(i, theta.shape, len(entries), study))
        rows.append(theta.ravel())
    return np.array(rows)


def _is_theta(shape: tuple[int, ...], d: int) -> bool:
    return shape in ((d,), (d, 1), (1, d))


def _misfit(i: int, shape: tuple[int, ...], count: int, study: Study) -> str:
    """What θ should have been, and the usual way of coming by this shape instead."""
    problem, terms = study.problem, [short(term, 30) for term in study.terms]
    slopes = ", ".join(terms) if len(terms) <= 5 else f"each of {counted(len(terms), 'term')}"
    d, has = problem.d, f"has shape {shape}" if shape else "is a single number"
    said = (
        f"Each θ in path must have shape ({d},) or ({d}, 1): the intercept, then a slope for "
        f"{slopes}. But path[{i}] {has}."
    )
    if len(shape) == 2 and problem.m in shape and min(shape) > 1:
        return f"{said} In the loop, an ({problem.m},) array may have met an ({problem.m}, 1) one."
    if count == d and i == 0:
        is_single = shape in ((), (1,))
        advice = "Collect θ at every step." if is_single else "If a column is a θ, transpose path."
        return f"{said} {advice}"
    return said


def _are_one_array(entries: Any, thetas: Floats) -> bool:
    """The first entry may be a copy, made before the loop."""
    if len(entries) < 2 or not _share(entries[-2], entries[-1]):
        return False
    return np.array_equal(thetas[1:-1], thetas[2:], equal_nan=True)


def _share(one: Any, other: Any) -> bool:
    """Views such as theta.ravel() are different objects on the same memory."""
    return one is other or np.shares_memory(one, other)
