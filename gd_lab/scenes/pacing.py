"""When each frame appears: the time goes to what can be seen to move."""

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_lab.scenes.scene import Json, Panel

# Distances, as shares of a panel's width or height.
STILL = 0.004  # about a pixel
STRIDE = 0.01  # a step that can be told from the next

# Seconds.
FIRST = 0.1  # before the first step, so that the picture moves as soon as it appears
SLOWEST = 0.45  # for one step
SMOOTH = 1 / 75  # for one step of a creep, which then moves in every frame of the screen
STRIDES = 5  # for a run that is all strides
LONGEST = 10  # for any run, apart from its opening and its tail
TAIL = 1


def times(panels: list[Panel], ticks: Ints, overview: Ints) -> Floats:
    """The second at which each frame appears, given the clock's reading in each.

    Only the ticks of the overview set the pace, so that a closer look leaves it. Leave out a
    panel that has the clock for an axis: it moves even when nothing happens.
    """
    places = _places(panels, len(ticks))[np.searchsorted(ticks, overview)]
    seconds: Floats = np.interp(ticks, overview, np.append(0, np.cumsum(_waits(places))))
    return seconds


def _places(panels: list[Panel], frames: int) -> Floats:
    """A row for each frame: every moving coordinate, from 0 to 1 across its window."""
    columns = [np.zeros((frames, 1))]
    for panel in panels:
        for track in map(_as_drawn, panel.tracks.values()):
            for name in "xy":
                # Picked rows jump about whatever θ does, and a shorter array serves every frame.
                if "pick" not in track and len(track[name]) == frames * track["points"]:
                    low, high = panel.layout[f"{name}axis"]["range"]
                    shares = (track[name].clip(low, high) - low) / ((high - low) or 1)
                    columns.append(np.nan_to_num(shares).reshape(frames, -1))
    return np.hstack(columns)


def _as_drawn(track: Json) -> Json:
    """A track of bent lines, as their heights at some places along them."""
    if "bend_to" not in track:
        return track
    shares = np.linspace(0, 1, 15)
    straight = track["y"].reshape(-1, 2) @ [1 - shares, shares]
    heights = np.interp(straight.ravel(), track["bend_from"], track["bend_to"])
    return {"x": np.zeros(0), "y": heights, "points": len(shares)}


def _waits(places: Floats) -> Floats:
    """The seconds from each frame to the next."""
    moves = np.abs(np.diff(places, axis=0)).max(axis=1)
    away = np.flatnonzero(np.abs(places - places[-1]).max(axis=1) > STILL)
    moving = int(away.max(initial=0)) + 1  # steps before the tail
    opening = SLOWEST * 0.885 ** np.arange(len(moves)).clip(max=100)
    stride = np.maximum(opening, min(STRIDES / moving, SLOWEST))
    creep = min(SMOOTH, LONGEST / moving)
    waits: Floats = np.maximum(stride * np.minimum(moves / STRIDE, 1), creep)
    waits[moving:] = TAIL / max(len(moves) - moving, 10)
    waits[:1] = FIRST
    return waits
