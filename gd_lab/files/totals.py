"""Rows that sum up other rows: totals, subtotals, means and the like."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow.compute as pc

from gd_lab.files.cells import EMPTY, NUMBER, WORD, Cells
from gd_lab.files.grid import Floats, Indices, Mask

_SUMS = (
    r"(?:grand |sub-? ?|sous-)?tota(?:l|ls|le|les|li|is|ux|al|lt)|total (?:general|général|geral)"
    r"|sum|sums|summe|somme|suma|soma|somma|summa|gesamt|gesamtsumme|gesamtergebnis|insgesamt"
    r"|zusammen|zwischensumme|overall|razem|ogółem|celkem|yhteensä|toplam|jumlah|итого|всего|σ|∑"
    r"|合\s*計|総\s*計|小\s*計|総\s*数|計|全\s*国|合计|总计|總計|小计|합\s*계|총\s*계|소\s*계|계|전국|전체"
)
_MEANS = (
    r"mean|average|avg|mittelwert|durchschnitt|moyenne|média|promedio|gemiddelde|среднее"
    r"|平均値?|평균"
)
_OTHERS = (
    r"all|world|ensemble|media|median|min|max|minimum|maximum|count|n|mode|range|sd|std"
    r"|std?\.? ?dev(?:\.?[ps])?|standard (?:deviation|error)|variance|var(?:\.[ps])?"
)
_POSSIBLE = rf"(?i)(?:^|\PL)(?:{_SUMS}|{_MEANS})(?:\PL|$)|^\s*(?:{_OTHERS})[\s.:]*$|[合総小]計"
_TOTAL = rf"(?i)^[\s*]*(?:{_SUMS})[\s*.:=]*(?:\(.*\))?\s*$|^total[ :,]+(?:all|of|for)\b"
_LIKELY = rf"{_TOTAL}|^[\s*]*(?:{_MEANS})[\s*.:=]*(?:\(.*\))?\s*$|\S[ -]+(?:total|{_MEANS})\s*$"
_EDGE_ROWS = 12
_ENDS = slice(5_000), slice(-5_000, None)


def find_totals(columns: Sequence[Cells], numbers: Sequence[Floats], places: Indices) -> Mask:
    """Which rows are summaries, given the columns of `numbers` and the rows' `places` in the file.

    A label alone is not enough inside the table, where Total may be a firm and Max a person.
    """
    totals, labelled, certain = _by_label(columns, numbers, len(places))
    totals[_start_of_summaries(columns, numbers, places, totals) :] = True

    rows = range(len(places))
    for order in (rows[::-1], rows):
        edge = np.fromiter(islice((at for at in order if not totals[at]), _EDGE_ROWS), np.intp)
        suspects = np.zeros_like(totals)
        suspects[edge[: np.argmin(np.append(labelled[edge], False))]] = True
        for at in edge:
            others = ~totals & ~suspects
            others[at] = False
            if not certain[at] and not _sums_up(columns, numbers, at, others, labelled[at]):
                break
            totals[at] = True
    # Under a total, words in place of a year or a number begin rows such as "Change in %".
    worded = (totals | (columns[0].kinds == WORD))[::-1][:_EDGE_ROWS]
    if (tail := int(np.argmin(worded))) and totals[-tail] and _holds_values(columns[0]):
        totals[-tail:] = True
    return totals


def _by_label(
    columns: Sequence[Cells], numbers: Sequence[Floats], count: int
) -> tuple[Mask, Mask, Mask]:
    """Rows that are summaries anywhere, that may be, and that are if they stand at an end."""
    totals, labelled, graded, certain = np.zeros((4, count), bool)
    for column in columns:
        # A long table that has subtotals has one near an end.
        if not any(_matching(column[end], _POSSIBLE).any() for end in _ENDS):
            continue
        possible = _matching(column, _POSSIBLE)
        rows, labels = np.flatnonzero(possible), column[possible]
        likely, plain = _matching(labels, _LIKELY), _matching(labels, _TOTAL)
        codes = labels.text.combine_chunks().dictionary_encode().indices.to_numpy()
        once = np.bincount(codes)[codes] == 1
        if _holds_values(column):
            totals[rows[likely]] = True
            likely = plain = np.ones_like(once)
        # A label that recurs is a category, like Average between Poor and Good.
        labelled[rows[once | plain]] = graded[rows[~once & ~plain]] = True
        if np.count_nonzero(named := likely & once) <= _EDGE_ROWS:
            for at, sure in zip(rows[named], plain[named], strict=True):
                certain[at] |= sure or _could_sum_up(numbers, at, ~possible)
    totals |= _subtotals(numbers, labelled, least=1)
    if graded.any():
        totals |= _subtotals(numbers, labelled | graded, least=2)
    return totals, labelled, certain


def _start_of_summaries(
    columns: Sequence[Cells], numbers: Sequence[Floats], places: Indices, totals: Mask
) -> int:
    """Where a closing block begins: one set apart by the only gap, or a sum over a mean."""
    count = len(places)

    def above(row: int) -> Mask:
        rows = ~totals
        rows[row:] = False
        return rows

    # The rows before the first gap are those that have kept step with their places.
    first = bisect_right(range(count), 0, key=lambda row: places[row] - places[0] - row)
    rest = count - first
    if 0 < rest <= min(_EDGE_ROWS, 2 * first) and places[-1] - places[first] < rest:
        marked = any(column.kinds[first] == WORD and _holds_values(column) for column in columns)
        if _sums_up(columns, numbers, first, above(first), marked, apart=True):
            return first
    if count > 2 and _sums_up(columns, numbers, count - 2, rows := above(count - 2), False):
        return count - 2 if _sums_up(columns, numbers, count - 1, rows, True) else count
    return count


def _holds_values(column: Cells) -> bool:
    return bool(np.count_nonzero(column.kinds >= NUMBER) > np.count_nonzero(column.kinds == WORD))


def _matching(column: Cells, pattern: str) -> Mask:
    found: Mask = column.kinds == WORD
    if found.any():
        text = column.text.filter(found) if _holds_values(column) else column.text
        labels = text.unique()
        labels = labels.filter(pc.match_substring_regex(labels, pattern))
        found &= pc.is_in(column.text, labels).to_numpy() if len(labels) else False
    return found


def _could_sum_up(numbers: Sequence[Floats], at: int, others: Mask) -> bool:
    """Whether each figure is central or outsized, as for OECD average and not for Colgate Total."""
    for column in numbers:
        parts = column[others & np.isfinite(column)]
        with np.errstate(over="ignore", invalid="ignore"):
            apart = len(parts) > 1 and abs(column[at] - parts.mean()) > parts.std()
        if apart and abs(column[at]) / 1.5 < np.abs(parts).max():
            return False
    return True


def _subtotals(numbers: Sequence[Floats], labelled: Mask, least: int) -> Mask:
    """Labelled rows that sum or average the rows back to the previous label, or on to the next."""
    found = np.zeros_like(labelled)
    labels = np.flatnonzero(labelled)
    if not len(labels) or not numbers:
        return found
    # Group i ends at label i, and group i + 1 follows it.
    starts = np.append(0, labels)
    sums, means = np.zeros((2, 2, len(labels)), int)
    with np.errstate(all="ignore"):
        for column in numbers:
            present = np.isfinite(column) & ~labelled
            parts, value = np.where(present, column, 0), column[labels]
            total, count, terms = (np.add.reduceat(a, starts) for a in (parts, present, parts != 0))
            largest = np.maximum.reduceat(np.abs(parts), starts)
            spread = np.sqrt(np.add.reduceat(parts**2, starts) / count - (total / count) ** 2)
            for side, group in enumerate((slice(-1), slice(1, None))):
                adds_up = _adds_up(value, total[group], largest[group], 5e-3)
                sums[side] += adds_up & (terms[group] > 1)
                is_mean = np.abs(value - (total / count)[group]) < 0.05 * spread[group]
                means[side] += is_mean & (count[group] > 2)
    summed = ((2 * sums >= len(numbers)) | (sums > 1)).any(axis=0)
    averaged = (2 * means > len(numbers)).any(axis=0)
    # Among many rows of a category such as Average, a few will add up by chance.
    if summed.sum() >= least and (least * len(labels) <= _EDGE_ROWS or summed.mean() > 0.3):
        found[labels[summed]] = True
    if np.count_nonzero(averaged) > max(1, len(labels) / 2):
        found[labels[averaged]] = True
    return found


def _sums_up(
    columns: Sequence[Cells],
    numbers: Sequence[Floats],
    at: int,
    others: Mask,
    labelled: bool,
    apart: bool = False,
) -> bool:
    """Whether the arithmetic shows a row to be a summary of the others.

    The less a row stands out, by a label, a gap above or a cell left empty, the more it takes.
    """
    pairs = [(column[at], column) for column in numbers if np.isfinite(column[at])]
    if not pairs or np.count_nonzero(others) < 2:
        return False
    lacking = any(c.kinds[at] == EMPTY and (c.kinds[others] != EMPTY).all() for c in columns)
    if not (labelled or apart or lacking):
        return _is_bare_total(pairs, others)
    rounding = 0.02 if labelled else 1e-3
    summed = [(v, c) for v, c in pairs if _is_sum(v, c[others], rounding)]
    if summed:
        # 3 follows 1 and 2 without being their total.
        weighty = any(np.nanmax(np.abs(c[others])) < 0.45 * abs(v) for v, c in summed)
        most = weighty or 2 * len(summed) > len(pairs)
        return labelled or (lacking and most) or _is_bare_total(pairs, others)
    # World, over a list of some countries, is more than their sum.
    with np.errstate(over="ignore"):
        exceeds = all(v > np.nansum(np.abs(c[others])) for v, c in pairs)
    if labelled and exceeds and np.count_nonzero(others) > 3:
        return True
    agreed = np.all([_summaries(value, column[others]) for value, column in pairs], axis=0)
    return bool(agreed.any() if labelled else agreed[0] and len(pairs) > 1)


def _is_bare_total(pairs: Sequence[tuple[float, Floats]], others: Mask) -> bool:
    """Whether a row with nothing else to show for it adds up too well for chance."""
    # A sum is larger than its parts, which rules out nearly every row at a glance.
    sample = np.flatnonzero(others[:1000])
    large = [(v, c[others]) for v, c in pairs if not (np.abs(c[sample]) >= abs(v)).any()]
    with np.errstate(over="ignore"):
        shares = [np.nan_to_num(c / v) for v, c in large if _is_sum(v, c, 1e-3)]
    if any(np.count_nonzero(share) >= 8 and share.max() < 0.45 for share in shares):
        return True
    if shares and len(shares) < len(pairs) and len(sample) >= 3:
        means = sum(_summaries(value, column[others])[0] for value, column in pairs)
        if len(shares) + means == len(pairs):
            return True
    # Where y = 2x, the second column adds up because the first does, and proves nothing more.
    distinct = any(not np.allclose(share, shares[0]) for share in shares[1:])
    return distinct and 2 * len(shares) >= len(pairs) and len(sample) >= 4


def _is_sum(value: float, parts: Floats, rounding: float) -> bool:
    parts = parts[np.isfinite(parts) & (parts != 0)]
    with np.errstate(over="ignore", invalid="ignore"):
        return len(parts) > 1 and bool(_adds_up(value, parts.sum(), np.abs(parts).max(), rounding))


def _adds_up(value: Floats | float, total: Floats, largest: Floats, rounding: float) -> Mask:
    # In a series that doubles, each term is nearly the sum of those before it.
    tolerance = np.where(largest < 0.45 * np.abs(value), rounding, 1e-12)
    return np.asarray(np.abs(total - value) < tolerance * np.abs(value))


def _summaries(value: float, parts: Floats) -> Mask:
    """Whether the value is the mean of the parts, their median, and so on."""
    parts = parts[np.isfinite(parts)]
    if len(parts) < 2:
        return np.zeros(8, bool)
    with np.errstate(over="ignore", invalid="ignore"):
        spread = parts.std(ddof=1)
        rounded = np.array([parts.mean(), np.median(parts), spread, parts.std(), spread**2])
        exact = np.array([parts.min(), parts.max(), len(parts)])
        return np.append(np.abs(rounded - value) <= 0.02 * spread, exact == value)
