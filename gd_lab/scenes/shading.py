"""Any surface seen from above: bands that clear towards the bottom, and their heights."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.scenes.drawing import INK, lines, paper
from gd_lab.scenes.scene import Json
from gd_lab.text.numbers import number

# The highest ground. Only lightness tells heights apart, so every eye reads them alike. The
# bottom, where paths gather, has the page's own colour, on which every run's colour shows.
GROUND = "rgb(112,126,156)"
NEAR_EDGE = 0.85  # of the way from the middle; on a phone, half a value is as wide as the rest


def round_rises(least: float, rises: Floats) -> Floats:
    """Nearly these rises above `least`, but to heights that take few digits."""
    grain = 10 ** np.floor(np.log10(np.maximum(rises / 4, 1e-300)))
    rounded: Floats = np.round((least + rises) / grain) * grain - least
    return np.where(rises > 1e-9 * least, rounded, rises)


def bands(curves: list[Floats]) -> list[Json]:
    """Closed contours (2, n), the highest first. Each hides a little more of the ground."""
    left = len(curves) - np.arange(len(curves))
    return [
        lines("rgba(112,126,156,0.7)", 1, x=x, y=y, fill="toself", fillcolor=paper(1 / (n + 0.3)))
        for (x, y), n in zip(curves, left, strict=True)
    ]


def values(points: Floats, heights: Floats, window: Floats) -> Json:
    """Heights, written at points (n, 2) of their contours. Long ones would hide the picture."""
    brief = [np.isclose(float(f"{h:.4g}"), h, rtol=1e-9, atol=0) for h in heights]
    text = [number(h, 4) if fits else "" for h, fits in zip(heights.tolist(), brief, strict=True)]
    font = {"color": INK, "size": 12, "weight": 700}
    # Near an edge, or beyond it until the view draws back, a value stands on its inner side.
    x, y = (2 * (points - window.mean(axis=0)) / (window[1] - window[0])).T
    rows = np.select([y < -NEAR_EDGE, y > NEAR_EDGE], ["top ", "bottom "], "middle ")
    columns = np.select([x < -NEAR_EDGE, x > NEAR_EDGE], ["right", "left"], "center")
    return lines(INK, x=points[:, 0], y=points[:, 1]) | {
        "mode": "text",
        "text": text,
        "textfont": font,
        "textposition": np.char.add(rows, columns).tolist(),
        "cliponaxis": False,  # so it is drawn whole, or not at all
    }
