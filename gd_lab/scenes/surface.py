"""Any surface in three dimensions, with a point rolling down it."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.scenes.drawing import GOLD, INK, Look, axis, dots, follows, lines, track, with_gaps
from gd_lab.scenes.scene import Json, Panel

SHADES = [[0, "#f4f6fb"], [0.3, "#c3cce0"], [1, "#707e9c"]]


def panel(
    flat: Panel, titles: list[str], mesh: Floats, path: Floats, bottom: Floats | None, look: Look
) -> Panel:
    """`flat`, raised. Each row of the mesh (3, rows, n) is a line on it. The path is (3, n)."""
    low, high = mesh.min(axis=(1, 2)), mesh.max(axis=(1, 2))
    size = np.where(high > low, high - low, 1)
    lift = np.array([[0], [0], [0.02 * size[2]]])  # or lines would sink into the mesh
    path = path + lift

    def spot(color: str, symbol: str, name: str, **extra: object) -> Json:
        return dots(color, 6, symbol, name, type="scatter3d", **extra)

    def at(points: Floats) -> Json:
        return dict(zip("xyz", points, strict=True))

    rings = np.array([with_gaps(each[2::2]) for each in mesh]) + lift / 3
    sheet = {"type": "surface", "colorscale": SHADES, "showscale": False, "opacity": 0.55}
    sides = np.column_stack([low - 0.03 * size, high + 0.03 * size])
    axes = {f"{a}axis": axis(t, side) for a, t, side in zip("xyz", titles, sides, strict=True)}
    bottoms = [] if bottom is None else [bottom]
    return Panel(
        f"The same {'valley' if bottom is None else 'bowl'} in 3D; height is the cost",
        flat.summary,
        flat.view + "3d",
        [
            sheet | at(mesh) | {"hoverinfo": "skip", "showlegend": False},
            spot(INK, "circle", "start", **at(path[:, :1])),
            *(spot(GOLD, "diamond", "optimum", **at(each[:, None] + lift)) for each in bottoms),
            lines(look.color, 6, type="scatter3d", meta=follows("path", grow=True)),
            spot(look.color, "circle", "now", meta=follows("path")),
            lines("#56627d", 2, type="scatter3d", **at(rings)),
        ],
        {
            "scene": axes
            | {"camera": _camera(mesh[:2, -1], size), "aspectratio": {"x": 1, "y": 1, "z": 0.6}}
        },
        {"path": track(path[0], path[1], z=path[2])},
    )


def mark(raised: Panel, point: Floats, name: str) -> None:
    x, y, z = point[:, None]
    raised.traces.append(dots(INK, 6, "diamond-open", name, type="scatter3d", x=x, y=y, z=z))


def _camera(rim: Floats, size: Floats) -> Json:
    """From above, and mostly across the valley, whose length then spans the panel."""
    offsets = (rim - rim.mean(axis=1, keepdims=True)) / size[:2, None]
    x, y = offsets[:, np.hypot(*offsets).argmax()]
    angle = np.arctan2(y, x) % np.pi + np.pi / 2 + 0.2
    eye = {"x": float(1.45 * np.cos(angle)), "y": float(1.45 * np.sin(angle)), "z": 0.85}
    return {"eye": eye, "center": {"x": 0, "y": 0, "z": -0.25}}
