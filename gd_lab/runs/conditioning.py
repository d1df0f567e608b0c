"""What makes a model with several features hard to descend on."""

import numpy as np

from gd_lab.runs.study import Study
from gd_lab.text.names import short
from gd_lab.text.numbers import number

ALIKE = 0.9  # the correlation from which two columns count as nearly alike


def alike(study: Study) -> list[tuple[str, str, float]]:
    """Pairs of columns that are nearly alike, with their correlation, the most alike first."""
    # The columns are standardised, so RᵀR holds their correlations.
    R = study.problem.using("mse", True).R[1:, 1:]
    correlations = np.triu(R.T @ R, 1).clip(-1, 1)
    pairs = [
        (study.terms[i], study.terms[j], float(correlations[i, j]))
        for i, j in np.argwhere(np.abs(correlations) >= ALIKE)
    ]
    return sorted(pairs, key=lambda pair: -abs(pair[2]))


def described(study: Study) -> list[str]:
    raw, scaled = (study.problem.using("mse", scale).condition for scale in (False, True))
    said = [f"Condition number: {number(raw, 3)} as it is, {number(scaled, 3)} standardised."]
    if not np.isfinite(raw):
        said = ["The condition number is infinite, standardised or not."]
    if pairs := alike(study):
        named = (f"{short(a, 20)} and {short(b, 20)} (r = {number(r, 3)})" for a, b, r in pairs[:2])
        more = f", and {len(pairs) - 2} more" if len(pairs) > 2 else ""
        said.append(f"Nearly alike: {', '.join(named)}{more}.")
    return said
