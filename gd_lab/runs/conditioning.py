"""What makes a model with several features hard to descend on."""

import numpy as np

from gd_lab.runs.study import Study

ALIKE = 0.9  # the correlation from which two columns count as nearly alike


def condition_numbers(study: Study) -> tuple[float, float]:
    """The bowl's steepest curvature over its flattest: with x as it is, and standardised."""
    raw, scaled = (study.problem.using("mse", scale, "none").condition for scale in (False, True))
    return raw, scaled


def alike(study: Study) -> list[tuple[str, str, float]]:
    """Pairs of columns that are nearly alike, with their correlation, the most alike first."""
    # The columns are standardised, so RᵀR holds their correlations.
    R = study.problem.using("mse", True, "none").bowl.near.R[1:, 1:]
    correlations = np.triu(R.T @ R, 1).clip(-1, 1)
    pairs = [
        (study.terms[i], study.terms[j], float(correlations[i, j]))
        for i, j in np.argwhere(np.abs(correlations) >= ALIKE)
    ]
    return sorted(pairs, key=lambda pair: -abs(pair[2]))
