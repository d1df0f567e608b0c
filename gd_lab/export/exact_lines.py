"""The lines of a script that solve for θ directly."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.least_squares.exact import design
from gd_lab.export.source import design_of


def exact_lines(problem: Problem) -> list[str]:
    """The textbook's one call where that gives the lab's digits, and the lab's way otherwise."""
    with np.errstate(all="ignore"):
        textbook = np.linalg.lstsq(design(problem.x, problem.degree), problem.y)[0]
    theta = problem.fit.theta
    noise = 1e-13 * np.abs(problem.y).max() / _sizes(problem)  # a coefficient this small is 0
    if np.all(np.abs(textbook - theta) <= np.where(abs(theta) < noise, noise, 1e-10 * abs(theta))):
        return [
            f"X = {design_of('x', problem.degree)}",
            "theta = np.linalg.lstsq(X, y, rcond=None)[0]",
        ]
    return [*_on_unit_interval(problem), "", *_back_to_x(problem)]


def _sizes(problem: Problem) -> Floats:
    """The largest value in each column of X, or 1 for a column of zeros."""
    sizes = design(np.abs(problem.x).max(axis=0, keepdims=True), problem.degree)[0]
    return np.where(sizes > 0, sizes, 1.0)


def _on_unit_interval(problem: Problem) -> list[str]:
    missing = problem.d + 1 - problem.m
    padding = [f"R = np.pad(R, [(0, {missing}), (0, 0)])  # there are too few rows to fill it"]
    return [
        "# np.linalg.lstsq would lose digits on this x. So fit to u, which lies in [-1, 1].",
        "low, high = x.min(axis=0), x.max(axis=0)",
        "centre, radius = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0)",
        "u, level = (x - centre) / radius, (y.min() + y.max()) / 2",
        f"U = {design_of('u', problem.degree)}",
        "# The small triangle R has the same least-squares fit as all the rows.",
        'R = np.linalg.qr(np.column_stack([U, y - level]), mode="r") / np.sqrt(len(y))',
        *(padding if missing > 0 else []),
        "R *= np.sign(R[0, 0])",
        "left, s, right = np.linalg.svd(R[:, :-1], full_matrices=False)",
        f"rank = {problem.fit.rank}",
        "weights = right[:rank].T @ (left[:, :rank].T @ R[:, -1] / s[:rank])",
        "weights[0] += level",
    ]


def _back_to_x(problem: Problem) -> list[str]:
    straight = ["T = np.diag(np.r_[1.0, radius])", "T[0, 1:] = centre"]
    curved = [
        f"T = np.zeros(({problem.d}, {problem.d}))",
        "for j in range(len(T)):  # multiply out x ** j = (centre + radius * u) ** j",
        "    for i in range(j + 1):",
        "        T[i, j] = comb(j, i) * float(centre) ** (j - i) * float(radius) ** i",
    ]
    return [
        "# Back to the data's units, where X = U @ T.",
        *(curved if problem.degree > 1 else straight),
        *_solution(problem),
    ]


def _solution(problem: Problem) -> list[str]:
    solve = "theta = np.linalg.solve(T, weights)"
    why = "# Many fits are equally good. Take the one with the smallest theta."
    if problem.fit.rank == problem.d:
        return [solve]
    if problem.degree > 1:
        return [
            why,
            'settled = np.linalg.qr(right[:rank], mode="r")',
            "order = np.argsort(-np.abs(settled @ T).max(axis=0))",
            "Q, R = np.linalg.qr((settled @ T).T[order])",
            "theta = (Q @ np.linalg.solve(R.T, settled @ weights))[np.argsort(order)]",
        ]
    return [
        solve,
        why,
        "free = right[rank:] * (np.abs(right[rank:]).max(axis=0) > 1e-12)",
        "moves = np.linalg.solve(T, free.T)",
        "moves[0] *= np.abs(moves[0]) > 1e-13 * np.abs(T[0]) @ np.abs(moves)  # or it is noise",
        "Q = np.linalg.qr(moves)[0]",
        "theta -= Q @ (Q.T @ theta)",
    ]
