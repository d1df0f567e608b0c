"""From a file to its table, against pandas."""

import io
import multiprocessing
import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.report import Result, seconds
from gd_lab.files import read, select

MILLION = 1_000_000
SHEET_ROWS = 30_000
WIDE = (3_000, 1_000)  # as many cells as a million rows of three
GERMAN = {"sep": ";", "decimal": ","}
# How each file is written, and what pandas is told about it. No format means no date column.
FORMS: dict[str, tuple[dict[str, Any], str | None]] = {
    "plain": ({}, None),
    "plain, with dates": ({}, "%Y-%m-%d"),
    "semicolons and decimal commas": (GERMAN, None),
    "semicolons and decimal commas, with dates": (GERMAN, "%d.%m.%Y"),
}


def measure() -> Iterator[Result]:
    frame = _houses(MILLION)
    for form, (options, dates) in FORMS.items():
        file = _csv(frame, options, dates)
        told = options | ({"parse_dates": ["sold"], "date_format": dates} if dates else {})
        what = f"A million rows, {form}: time over pandas.read_csv"
        yield _against(what, file, partial(pd.read_csv, **told), at_most=4)

    for form, file, told in _untidy(frame.drop(columns="sold")):
        what = f"A million rows, {form}: time over pandas.read_csv"
        yield _against(what, file, partial(pd.read_csv, **told), at_most=4)

    cells = np.random.default_rng(2).normal(50, 20, WIDE).round(2)
    wide = pd.DataFrame(cells).add_prefix("c").rename(columns={"c0": "area", "c1": "price"})
    what = f"{WIDE[0]:,} rows of {WIDE[1]:,} columns: time over pandas.read_csv"
    yield _against(what, wide.to_csv(index=False).encode(), pd.read_csv, at_most=None)

    workbook = io.BytesIO()
    frame[:SHEET_ROWS].to_excel(workbook, index=False)
    what = f"A workbook of {SHEET_ROWS:,} rows: time over pandas.read_excel, both on calamine"
    reader = partial(pd.read_excel, engine="calamine")
    yield _against(what, workbook.getvalue(), reader, at_most=2)

    files = [_csv(frame[:rows], {}, None) for rows in (MILLION // 10, MILLION)]
    small, large = seconds(*(partial(read, file) for file in files))
    detail = f"{small:.3f} s and {large:.3f} s"
    yield Result("Time to read, 1e6 rows over 1e5", large / small, "×", at_most=12, detail=detail)
    small, large = map(_megabytes, files)
    detail = f"peaks of {small:.0f} MB and {large:.0f} MB"
    yield Result("Memory to read, 1e6 rows over 1e5", large / small, "×", at_most=12, detail=detail)


def _houses(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    area = random.uniform(20, 250, rows)
    return pd.DataFrame(
        {
            "sold": np.datetime64("2000-01-01") + random.integers(0, 9000, rows),
            "area": area.round(2),
            "rooms": random.integers(1, 9, rows),
            "price": (3000 * area + random.normal(50_000, 10_000, rows)).round(2),
        }
    )


def _csv(frame: pd.DataFrame, options: dict[str, Any], dates: str | None) -> bytes:
    if dates:
        # Writing a date is slow, so write each different one once.
        codes, days = frame["sold"].factorize()
        frame = frame.assign(sold=pd.DatetimeIndex(days).strftime(dates)[codes])
    text: str = frame.iloc[:, 0 if dates else 1 :].to_csv(index=False, **options)
    return text.encode()


def _untidy(frame: pd.DataFrame) -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    """Each form's name, its file, and what pandas is told about it."""
    random = np.random.default_rng(1)
    towns = frame.assign(town=random.choice(["Köln", "New York", "Oslo, east"], len(frame)))
    yield "with a text column", towns.to_csv(index=False).encode(), {}
    gaps = frame.mask(random.random(frame.shape) < 0.05).dropna(how="all")
    yield "one cell in twenty NA", gaps.to_csv(index=False, na_rep="NA").encode(), {}
    lines = (f"{a:8.2f} {b:5} {c:12.2f}\n" for a, b, c in frame.itertuples(index=False))
    yield "runs of spaces", f"area rooms price\n{''.join(lines)}".encode(), {"sep": r"\s+"}


def _against(what: str, file: bytes, reader: Any, at_most: float | None) -> Result:
    def theirs() -> pd.DataFrame:
        frame: pd.DataFrame = reader(io.BytesIO(file))
        return frame

    chosen, same = select(read(file), ["area"], "price"), theirs()[["area", "price"]].dropna()
    np.testing.assert_allclose(np.column_stack([chosen.x, chosen.y]), same, rtol=1e-14)
    ours, pandas = seconds(partial(read, file), theirs)
    detail = f"{ours:.3f} s against {pandas:.3f} s"
    return Result(what, ours / pandas, "×", at_most=at_most, detail=detail)


def _megabytes(file: bytes) -> float:
    """Measured in a fresh process, which has no freed memory to use again."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peak_while_reading, file).result()


def _peak_while_reading(file: bytes) -> float:
    """Linux keeps the peak of a process's memory, and lets it be reset."""

    def peak() -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024

    read(b"x,y\n1,2.5\n2,3.5\n")
    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    read(file)
    return peak() - before
