"""A path over any surface, drawn so that single steps can be seen."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.scenes.drawing import Look, dots, follows, lines, paper, track
from gd_lab.scenes.scene import Json

MARKED = 40  # the most steps that get a dot; every scene has a frame for each of these
APART = 0.015  # of the window: dots that are nearer run together
FARTHEST = 3.0  # how many times wider the view gets, to follow a run that leaves


def traces(name: str, points: Floats, window: Floats, look: Look, dash: str) -> list[Json]:
    """The path of the track `name`, whose points are (n, 2).

    Every path has the same traces, because a drag can change their points and nothing else.
    """
    hops = np.diff(points, axis=0) / (window[1] - window[0])
    hops = hops[: 5 * MARKED]
    apart = np.flatnonzero(np.hypot(*hops[:MARKED].T) > APART)
    so_far = follows(name, grow=True)
    marked = so_far | {"until": int(apart.max(initial=-1)) + 1}
    if _retraces(hops):
        old, recent, new = so_far | {"last": MARKED}, so_far | {"last": 8}, so_far | {"last": 3}
        edge, marked = old, recent
    else:
        old = recent = so_far | {"until": 0}
        edge = new = so_far
    return [
        lines(paper(0.6), 4.5, meta=edge),  # an edge, so that the colour shows on high ground
        lines(look.color, 1.3, opacity=0.7, meta=old),
        lines(look.color, 1.8, dash, opacity=0.8, meta=recent),
        lines(look.color, 2.5, dash, meta=new),
        dots(look.color, 6.5, look.symbol, meta=marked),
    ]


def drawn_in(points: Floats, centre: Floats, window: Floats) -> Floats:
    """Points (…, 2) as (2, …), with those far outside brought nearer along their direction."""
    offset = np.nan_to_num(points - centre, posinf=1e200, neginf=-1e200)
    sides = np.abs(offset / (window[1] - window[0]))
    nearer: Floats = centre + offset / np.maximum(sides.max(axis=-1, keepdims=True) / 1e3, 1)
    return np.moveaxis(nearer, -1, 0)


def _retraces(hops: Floats) -> bool:
    """Whether long steps keep turning straight back, and would merge into a bar."""
    hops = hops[np.hypot(*hops.T) > 0]  # in a race, a run may wait for some frames
    lengths = np.hypot(*hops.T)
    back = np.sum(hops[1:] * hops[:-1], axis=1) < -0.95 * lengths[1:] * lengths[:-1]
    runs = np.convolve(np.r_[back & (lengths[1:] > 2 * APART), 0], np.ones(8))
    return bool(runs.max() == 8)


def drawing_back(points: Floats, window: Floats) -> Json:
    """A track of both axes' ranges, which widen until they hold the path so far.

    They widen in a few stages, since each takes a full redraw.
    """
    centre, half = window.mean(axis=0), (window[1] - window[0]) / 2
    needed = np.maximum.accumulate(np.abs((points - centre) / half).max(axis=1)).clip(1, FARTHEST)
    wider = FARTHEST ** (np.ceil(5 * np.log(needed) / np.log(FARTHEST)) / 5)
    x, y = (c + np.outer(wider, [-h, h]) for c, h in zip(centre, half, strict=True))
    return track(x, y, points=2)
