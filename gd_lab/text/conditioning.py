"""Sentences on what makes several features hard to descend on."""

from math import isfinite

from gd_lab.runs.conditioning import alike, condition_numbers
from gd_lab.runs.study import Study
from gd_lab.text.names import short
from gd_lab.text.numbers import number


def condition(study: Study) -> str:
    raw, scaled = condition_numbers(study)
    if not isfinite(raw):
        return "The condition number is infinite, standardised or not."
    return f"Condition number: {number(raw, 3)} as it is, {number(scaled, 3)} standardised."


def nearly_alike(study: Study) -> list[str]:
    said = []
    if pairs := alike(study):
        named = (f"{short(a, 40)} and {short(b, 40)} (r = {number(r, 3)})" for a, b, r in pairs[:2])
        more = f", and {len(pairs) - 2} more" if len(pairs) > 2 else ""
        said.append(f"Nearly alike: {', '.join(named)}{more}.")
    return said
