"""The axis of one of the data's columns, labelled as the file writes its values."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.feature import Feature
from gd_lab.scenes.drawing import axis, escaped
from gd_lab.scenes.scene import Json
from gd_lab.text.names import class_name

MOST_TICKS = 5
CHANCES = np.array([-0.1, 1.1])  # the window of an axis from 0 to 1
# The gaps between a time's ticks, in units of its first field: round on a clock, then in tens.
_SIXTIETHS = np.array([1, 2, 5, 10, 15, 30]) / 60
GAPS = np.r_[
    _SIXTIETHS / 60, _SIXTIETHS, 1, 2, 3, 6, np.outer(10.0 ** np.arange(1, 9), [1, 2, 5]).flat
]


def column_axis(column: Feature, window: Floats, title: str = "{}") -> Json:
    """`title` is what to write around the column's name."""
    name = escaped(column.name)
    if column.kind == "category":
        labels = [escaped(value, 24) for value in column.values]
        return axis(title.format(name), window, tickvals=[0, 1], ticktext=labels)
    if column.kind == "number":
        return axis(title.format(name), window)
    if column.kind == "time" and column.unit:
        name += f" ({column.unit})"
    gaps = GAPS if column.kind == "time" else GAPS[GAPS >= 1]
    gap = gaps[gaps * MOST_TICKS >= np.ptp(window)].min(initial=max(gaps[-1], np.ptp(window)))
    ticks = (gap * np.arange(np.ceil(window[0] / gap), window[1] / gap)).tolist()
    return axis(title.format(name), window, tickvals=ticks, ticktext=list(map(column.show, ticks)))


def chance_axis(target: Feature) -> Json:
    """The chance of a 1. The classes' rows lie at its ends, which have their words."""
    no, yes = [f"{escaped(word, 10)}: " for word in target.values] or ["", ""]
    title, labels = f"chance that {escaped(class_name(target))}", [f"{no}0", "0.5", f"{yes}1"]
    return axis(title, CHANCES, tickvals=[0, 0.5, 1], ticktext=labels)


def class_axis(target: Feature, window: Floats) -> Json:
    labels = [escaped(word, 24) for word in target.values] or ["0", "1"]
    return axis(f"actual {escaped(target.name)}", window, tickvals=[0, 1], ticktext=labels)
