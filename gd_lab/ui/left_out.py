"""Which of a table's rows were left out and why, and the clicks that change that."""

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from gd_lab.runs.study import Study
from gd_lab.settings.table import MAX_LISTED_ROWS
from gd_lab.text.numbers import counted
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session

if TYPE_CHECKING:
    from gd_lab.files import Table

LISTED = 8  # rows that are named for each reason, before the whole list
MOST_OFFERED = 1000  # rows that can be put back by a click: as many as the table shows


def show(session: Session, study: Study, table: "Table | None") -> None:
    used = study.problem.m + (study.held_out.m if study.held_out else 0)
    lines = [f"**{counted(used, 'row')} used**, {study.rows_skipped:,} skipped."]
    for reason, rows in study.skipped.items():
        named = ", ".join(map(str, rows[:LISTED]))
        more = f" and {len(rows) - LISTED:,} more" if len(rows) > LISTED else ""
        lines.append(f"Row{'s' * (len(rows) > 1)} {named}{more}: {escape_markdown(reason)}.")
    st.markdown("  \n".join(lines))
    if table and (offered := returnable(session, table, study)[: 2 * LISTED]):
        with st.container(horizontal=True):
            for row in offered:
                st.button(f"Put back row {row}", on_click=use, args=(session, table, {row: True}))
    if any(len(rows) > LISTED for rows in study.skipped.values()):
        _whole_list(study)


def _whole_list(study: Study) -> None:
    import pandas as pd

    box = st.expander("Every row left out", key="left-out", on_change="rerun")
    if box.open:
        counts = [len(rows) for rows in study.skipped.values()]
        why = pd.Categorical.from_codes(
            np.repeat(range(len(counts)), counts), pd.Index(study.skipped)
        )
        rows = pd.DataFrame({"row": np.concatenate([*study.skipped.values()]), "why": why})
        box.dataframe(rows.sort_values("row"), hide_index=True, alt="The rows left out, and why")


def returnable(session: Session, table: "Table", study: Study | None) -> list[int]:
    """The rows that are out by choice or by a guess, and not for want of a value."""
    guessed = [np.zeros(0, int), *table.left_out.values()]
    if study:  # a number such as -999 is taken for a missing value, but only in a chosen column
        chosen = [study.data.y_name, *(feature.name for feature in study.features)]
        coded = [column for column in table.columns if column.codes and column.name in chosen]
        guessed += [table.row_numbers[np.isin(each.guess(), each.codes)] for each in coded]
    rows = np.setdiff1d(np.concatenate(guessed), session.settings["keep"])
    return sorted({*rows[:MOST_OFFERED].tolist(), *session.settings["skip"]})


def use(session: Session, table: "Table", rows: dict[int, bool]) -> None:
    """Put rows back or leave them out. Undoing either leaves the settings as they were."""
    skip, keep = ({*session.settings[name]} for name in ("skip", "keep"))
    for row, used in rows.items():
        guessed = any(row in numbers for numbers in table.left_out.values())
        if used and (guessed or row in table.doubtful or row not in skip):
            keep.add(row)
        if not used and not guessed:
            skip.add(row)
        (skip if used else keep).discard(row)
    if max(len(skip), len(keep)) > MAX_LISTED_ROWS:
        session.messages.append(f"At most {MAX_LISTED_ROWS} rows can be left out, or put back.")
        return
    session.change("skip", tuple(sorted(skip)))
    session.change("keep", tuple(sorted(keep)))
