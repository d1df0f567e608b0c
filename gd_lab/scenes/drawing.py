"""The few kinds of trace and axis that every panel is made of.

They are plain dicts: `plotly.graph_objects` would spend longer checking them than the whole run
takes, so a test does that check. The player turns INK into the theme's text colour.
"""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_lab.scenes.scene import Json
from gd_lab.text.names import short
from gd_lab.text.numbers import number

INK = "currentColor"
GOLD = "#e6a700"
PINK = "#d6569b"


@dataclass(frozen=True)
class Look:
    """How one run is told from another: by shape and dash, as well as by colour."""

    color: str
    symbol: str
    dash: str


# Okabe and Ito's hues, at a lightness that shows on white and on black.
LOOKS = {
    "batch": Look("#1f83d4", "circle", "solid"),
    "sgd": Look("#dd6414", "square", "dot"),
    "minibatch": Look("#009e73", "diamond", "dash"),
    "svd": Look("#9467bd", "circle", "solid"),
}
SPARE_LOOKS = (
    Look(PINK, "triangle-up", "dashdot"),
    Look("#b08900", "x", "longdash"),
    Look("#8a8a8a", "cross", "longdashdot"),
    Look("#2aa3b8", "triangle-down", "4px,2px"),
    Look("#7b5cd6", "pentagon", "12px,3px"),
    Look("#a5673f", "hourglass", "2px,5px"),
)


def paper(opacity: float) -> str:
    """The colour of the page. The player darkens it in a dark theme."""
    return f"rgba(255,255,255,{opacity:.2f})"


def escaped(text: str, most: int = 120) -> str:
    """A user's text, shortened, and escaped so that Plotly will not read it as markup.

    >>> escaped("<b> %{y}")
    '&lt;b&gt; %&#123;y}'
    """
    return html.escape(short(text, most), quote=False).replace("%{", "%&#123;")


def _trace(mode: str, name: str, extra: Json) -> Json:
    key = {"name": name} if name else {"showlegend": False}
    return {"type": "scatter", "mode": mode, "hoverinfo": "skip"} | key | extra


def lines(color: str, width: float = 2, dash: str = "solid", name: str = "", **extra: Any) -> Json:
    return _trace("lines", name, {"line": {"color": color, "width": width, "dash": dash}} | extra)


def dots(color: str, size: float, symbol: str = "circle", name: str = "", **extra: Any) -> Json:
    marker: Json = {"color": color, "size": size, "symbol": symbol}
    if symbol.endswith("-open"):
        marker["line"] = {"width": 2}
    elif size > 9:
        marker["line"] = {"color": INK, "width": 1}
    return _trace("markers", name, {"marker": marker} | extra)


def follows(track: str, lag: int = 0, grow: bool = False) -> Json:
    """A `meta` for a trace that shows a track: as it is, some frames ago, or all of it so far."""
    return {"track": track, "lag": lag, "grow": grow}


def track(x: Floats, y: Floats, points: int = 1, **extra: np.ndarray) -> Json:
    """The points of a moving trace in all frames, `points` to a frame. See `Panel`."""
    return {"x": x.ravel(), "y": y.ravel(), "points": points} | extra


def with_gaps(pieces: Floats) -> Floats:
    """(n, k) points as n separate lines of one trace: Plotly breaks a line at a NaN."""
    return np.column_stack([pieces, np.full(len(pieces), np.nan)]).ravel()


def arrows(shafts: Floats, longest_head: float = 0.035) -> Floats:
    """Five points (…, 2, 5) from 0 along each shaft (…, 2), as shares of a panel's sides."""
    length = np.hypot(shafts[..., :1], shafts[..., 1:]).clip(min=1e-300)
    head = shafts / length * np.minimum(longest_head, 0.5 * length)
    back, across = shafts - head, 0.43 * head[..., ::-1] * [-1, 1]
    return np.stack([0 * shafts, shafts, back + across, shafts, back - across], axis=-1)


def padded(low: float, high: float, share: float = 0.06) -> Floats:
    """An axis range with some room at both ends, even if low equals high."""
    room = share * (high - low) or 0.1 * abs(high) or 1.0
    return np.array([low - room, high + room])


def within_reach(values: Floats, window: Floats) -> Floats:
    """Values far outside the window, brought near enough to draw. What is visible is unchanged."""
    reach = 1e4 * (window[1] - window[0])
    return values.clip(window[0] - reach, window[1] + reach)


def axis(title: str, window: Floats, **extra: Any) -> Json:
    return {"title": {"text": title}, "range": window.tolist()} | extra


def layout(x: Json, y: Json, **extra: Any) -> Json:
    return {"xaxis": x, "yaxis": y} | extra


def log_axis(title: str, low: float, high: float, most: int = 5) -> Json:
    """A logarithmic axis, with a few round labels. Plotly's own come in two sizes."""
    window = padded(np.log10(low), np.log10(max(high, low * 1.5)))
    powers = np.arange(np.floor(window[0]), np.ceil(window[1]))
    ticks = 10 ** powers[powers % (len(powers) // most + 1) == 0]
    for digits in ((1, 3), (1, 2, 3, 5), (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)):
        if np.sum((10 ** window[0] <= ticks) & (ticks <= max(high, 1.5 * low))) < 2:
            ticks = np.outer(10**powers, digits).ravel()
    labels = [number(tick, 3) if tick < 1e6 else f"{tick:.3g}" for tick in ticks.tolist()]
    return axis(title, window, type="log", tickvals=ticks.tolist(), ticktext=labels)


def on_clock_axis(counts: Floats) -> Floats:
    """Where counts stand on a clock's axis, which is logarithmic but has a place for 0."""
    return np.log10(1 + counts)


def clock_axis(title: str, last: float, unit: float = 1) -> Json:
    """An axis of steps, epochs or rows, labelled in multiples of `unit`."""
    powers = 10.0 ** np.arange(np.ceil(np.log10(1 / unit)), np.log10(max(last, 1) / unit) + 1e-9)
    ticks = np.r_[0, powers if len(powers) < 7 else powers[::2]]
    if len(ticks) < 4 and last >= 3 * unit:
        ticks = np.unique(np.r_[ticks, 3 * ticks])
    labels = [f"{tick:,.10g}" for tick in ticks]
    window = padded(0, float(on_clock_axis(np.array(max(last, 1.0)))), 0.02)
    return axis(title, window, tickvals=on_clock_axis(ticks * unit).tolist(), ticktext=labels)
