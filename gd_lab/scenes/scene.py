"""What the player is sent. `player/scene.js` holds the same shapes as types."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_lab.settings import TABLE, Settings
from gd_lab.settings.value_types import Choice
from gd_lab.text.notation import OURS, Notation

Json = dict[str, Any]

# The keys whose values are for the player or for Plotly, and are never read by anyone.
NOT_WORDS = frozenset(
    ("meta", "setting", "value", "values", "verdicts", "line", "marker", "tracks")
)


@dataclass
class Panel:
    """A Plotly figure. A trace whose `meta` names a track takes its points from that track.

    A track has x, y and perhaps z, and shows `points` of them in each frame. An x of only that
    length serves every frame. With `pick`, a frame's points are looked up through those indexes.
    A growing trace stops at the frame `until`, or keeps only its `last` steps. A track called
    "view" holds the ranges of the axes in each frame. With `bend_from` and `bend_to`, a frame is a
    straight line whose heights are looked up in that table, which bends it.

    The `backdrop` is drawn under the traces. None stands for the last one that had this view.
    """

    title: str
    summary: str  # the picture in words
    view: str  # a zoom is kept for as long as this stays the same
    traces: list[Json]
    layout: Json
    tracks: dict[str, Json] = field(default_factory=dict)
    pointer: Json | None = None  # what a click or a drag does here
    legend: list[Json] = field(default_factory=list)  # more entries, for a saved picture
    backdrop: list[Json] | None = field(default_factory=list)


@dataclass
class Scene:
    """Panels that move together, frame by frame."""

    kind: str  # player.css arranges the panels by this
    run: str  # playback starts again when this changes
    panels: list[Panel]
    steps: Ints  # of each frame
    times: Floats  # the second at which each frame appears
    readout: list[Json]
    choices: list[Json] = field(default_factory=list)  # view settings, offered in the control bar
    explanation: Json | None = None  # text beside the panels: a title, a table and lines
    numbers: list[Json] = field(default_factory=list)  # readings, for the gaps in the explanation
    narration: Json | None = None  # sentences, and which of them stands over each frame
    worked_steps: Json | None = None  # these replace the explanation while paused at their step
    rate_slider: Json | None = None  # set where the frames are learning rates, not steps
    # Where the frames follow a clock other than `steps`: its reading in each frame, and whether
    # the frame is the very next moment after the one before.
    ticks: Ints | None = None
    joined: Ints | None = None

    def encode(self, notation: Notation = OURS) -> bytes:
        """JSON, with arrays packed, and an `id` that changes with any of it."""
        parts = vars(self)
        if notation.rules:
            parts = _reworded(parts, notation)
            # Where steps and epochs are both iterations, one reading is enough.
            labels = [each["label"] for each in parts["readout"]]
            parts["readout"] = [
                parts["readout"][labels.index(one)] for one in dict.fromkeys(labels)
            ]
        body = _dumps(parts)
        return f'{{"id":"{digest(body)}",{body[1:]}'.encode()


def _reworded(value: Any, notation: Notation) -> Any:
    match value:
        case str():
            return notation(value)
        case list():
            return [_reworded(each, notation) for each in value]
        case Panel():
            return _reworded(vars(value), notation)
        case dict():
            return {k: v if k in NOT_WORDS else _reworded(v, notation) for k, v in value.items()}
    return value


def labelled(scene: bytes, **labels: object) -> bytes:
    """An encoded scene, with what differs between visitors or requests. See scene.js."""
    return _dumps(labels).encode()[:-1] + b"," + scene[1:]


def digest(*parts: object) -> str:
    """A short text that changes whenever any part does."""
    raw = (part.tobytes() if isinstance(part, np.ndarray) else str(part).encode() for part in parts)
    return hashlib.sha256(b"|".join(raw)).hexdigest()[:12]


def _dumps(value: object) -> str:
    text = json.dumps(
        value, default=pack, separators=(",", ":"), allow_nan=False, ensure_ascii=False
    )
    return text.encode(errors="backslashreplace").decode()  # UTF-8 cannot hold a lone surrogate


def pack(value: np.ndarray | Panel) -> Json:
    """An array as Plotly's typed-array spec, in the smallest type that draws the same picture."""
    if isinstance(value, Panel):
        return vars(value)
    if value.dtype.kind == "f":
        low, high = (float(f.reduce(value, axis=None, initial=np.nan)) for f in (np.fmin, np.fmax))
        size = max(abs(low), abs(high))
        # Four bytes will do, unless the values are extreme, or close together and far from 0.
        dtype = "f4" if 1e-25 < size < min(1e35, 100 * (high - low)) else "f8"
    else:
        dtype = np.min_scalar_type(value.max(initial=0)).str[1:].replace("u8", "f8")
    raw = base64.b64encode(value.astype(f"<{dtype}").tobytes())
    shape = {"shape": ",".join(map(str, value.shape))} if value.ndim > 1 else {}
    return {"dtype": dtype, "bdata": raw.decode()} | shape


def reading(label: str, values: Floats | Ints, digits: int = 4, after: str = "") -> Json:
    """One number of the live readout."""
    whole = values.dtype.kind != "f"
    return {"label": label, "values": values, "digits": 0 if whole else digits, "after": after}


def choice(settings: Settings, name: str) -> Json:
    """A view setting as a menu, or as a switch if it is only on or off."""
    setting = TABLE[name]
    options = (
        {"options": setting.value_type.titles} if isinstance(setting.value_type, Choice) else {}
    )
    return {"setting": name, "label": setting.label, "value": settings[name]} | options
