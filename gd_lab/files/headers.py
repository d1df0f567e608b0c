"""One name for each column, from a header of any number of rows."""

import re
from collections import defaultdict
from collections.abc import Sequence

from gd_lab.files.numbers import CURRENCY, THOUSANDS, UNIT

_A_UNIT = re.compile(rf"[(\[].*[)\]]|[%°-]|{UNIT}|{CURRENCY}|{THOUSANDS.pattern}")
_COMMENT_SIGN = re.compile(r"^(?:#+|//)\s*(?=\S)")
_LONGEST = 200


def name_columns(header: Sequence[Sequence[str]], positions: Sequence[int]) -> list[str]:
    """Unique names for the columns at some positions.

    >>> name_columns([["time", "speed", "speed"], ["s", "m/s", "mph"]], [0, 1, 2, 3])
    ['time (s)', 'speed (m/s)', 'speed (mph)', 'column 3']
    """
    width = max(positions) + 1
    rows = [[cell[:_LONGEST] for cell in row] + [""] * (width - len(row)) for row in header]
    units = rows.pop() if len(rows) > 1 and _is_units(rows[-1]) else [""] * width
    rows = rows or [[""] * width]
    # The row that tells the most columns apart gives the names. Of equals, the lowest does.
    main = max(range(len(rows)), key=lambda i: (len({rows[i][at] for at in positions} - {""}), i))
    names = {}
    for at in positions:
        name = rows[main][at] or next((row[at] for row in reversed(rows) if row[at]), "")
        unit = units[at] if units[at].startswith(("(", "[")) else f"({units[at]})"
        names[at] = f"{name} {unit}" if name and units[at].strip("-") else name or units[at]

    # pandas writes the name of its index on a line of its own, under the other names.
    if rows[-1][0] in ("Date", "Datetime") and 0 in names:
        names[0] = rows[-1][0]

    for index, row in enumerate(rows):
        spread = _spread(row) if index < main else row
        for twins in _twins(names):
            if len({spread[at] for at in twins}) > 1:
                for at in twins:
                    parts = (spread[at], names[at]) if index < main else (names[at], spread[at])
                    names[at] = " ".join(parts).strip()
    names = {at: name or f"column {at}" for at, name in names.items()}
    while groups := _twins(names):
        names |= {at: f"{names[at]} (column {at})" for twins in groups for at in twins}
    return list(names.values())


def without_comment_sign(row: list[str]) -> list[str]:
    """numpy and gnuplot write their header as a comment, but `# of rooms` is a name."""
    if row[0].lower().startswith("# of "):
        return row
    return [_COMMENT_SIGN.sub("", row[0]), *row[1:]]


def _spread(row: list[str]) -> list[str]:
    """A merged cell over several columns holds its text in the first."""
    spread = row[:1]
    for cell in row[1:]:
        spread.append(cell or spread[-1])
    return spread


def _is_units(row: Sequence[str]) -> bool:
    cells = [cell for cell in row if cell]
    return 2 * sum(bool(_A_UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def _twins(names: dict[int, str]) -> list[list[int]]:
    places = defaultdict(list)
    for at, name in names.items():
        places[name].append(at)
    return [twins for name, twins in places.items() if name and len(twins) > 1]
