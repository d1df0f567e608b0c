"""A user's file, as columns of numbers.

    bytes -> a grid of text     text, separators, workbooks
          -> typed cells        cells, numbers, dates
          -> the table          layout, headers, summaries
          -> its columns        columns, respellings, defaults, selection

>>> table = read(b"Rainfall\\nyear;mm\\n2020;1,5\\n2021;2,5\\nTotal;4\\n")
>>> select(table, ["year"], "mm").y
array([1.5, 2.5])
"""

from gd_lab.files.columns import Ambiguous, Column
from gd_lab.files.extents import unpacked_size
from gd_lab.files.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from gd_lab.files.reading import read
from gd_lab.files.selection import Selection, default_columns, select
from gd_lab.files.table import Table, edited
from gd_lab.files.text import ENCODINGS

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "Ambiguous",
    "Column",
    "Selection",
    "Table",
    "default_columns",
    "edited",
    "read",
    "select",
    "unpacked_size",
]
