"""Any surface in three dimensions, with a point rolling down it."""

import numpy as np

from gd_core.arrays import Floats
from gd_lab.scenes.drawing import Look, axis, dots, follows, lines, track, with_gaps
from gd_lab.scenes.scene import Json, Panel

SHADES = [[0, "#f4f6fb"], [0.3, "#c3cce0"], [1, "#707e9c"]]


class Surface:
    """Builds a panel: `flat`, raised. The mesh is (3, rows, n), and `rings` are lines on it."""

    def __init__(
        self, flat: Panel, title: str, names: list[str], mesh: Floats, rings: Floats
    ) -> None:
        low, high = np.nanmin(mesh, axis=(1, 2)), np.nanmax(mesh, axis=(1, 2))
        size = np.where(high > low, high - low, 1)
        self.lift = np.array([[0], [0], [0.02 * size[2]]])  # or lines would sink into the mesh
        sides = np.column_stack([low - 0.03 * size, high + 0.03 * size])
        axes = {f"{a}axis": axis(n, side) for a, n, side in zip("xyz", names, sides, strict=True)}
        shape = {"camera": _camera(mesh[:2, -1], size), "aspectratio": {"x": 1, "y": 1, "z": 0.6}}
        sheet = {"type": "surface", "colorscale": SHADES, "showscale": False, "opacity": 0.55}
        on_it = np.array([with_gaps(each) for each in rings]) + self.lift / 3
        backdrop = [
            sheet | _at(mesh) | {"hoverinfo": "skip", "showlegend": False},
            lines("#56627d", 2, type="scatter3d", **_at(on_it)),
        ]
        self.panel = Panel(
            title, flat.summary, flat.view + "3d", [], {"scene": axes | shape}, backdrop=backdrop
        )

    def mark(self, points: Floats, color: str, symbol: str, name: str) -> None:
        """One point (3,), or several (3, n)."""
        at = _at(points.reshape(3, -1) + self.lift)
        self.panel.traces.append(dots(color, 6, symbol, name, type="scatter3d", **at))

    def add_path(self, key: str, path: Floats, look: Look, name: str = "") -> None:
        x, y, z = path + self.lift
        self.panel.tracks[key] = track(x, y, z=z)
        self.panel.traces += [
            lines(look.color, 6, type="scatter3d", meta=follows(key, grow=True)),
            dots(look.color, 6, "circle", name, type="scatter3d", meta=follows(key)),
        ]


def _at(points: Floats) -> Json:
    return dict(zip("xyz", points, strict=True))


def _camera(rim: Floats, size: Floats) -> Json:
    """From above, and mostly across the valley, whose length then spans the panel."""
    offsets = (rim - rim.mean(axis=1, keepdims=True)) / size[:2, None]
    x, y = offsets[:, np.hypot(*offsets).argmax()]
    angle = np.arctan2(y, x) % np.pi + np.pi / 2 + 0.2
    eye = {"x": float(1.45 * np.cos(angle)), "y": float(1.45 * np.sin(angle)), "z": 0.85}
    return {"eye": eye, "center": {"x": 0, "y": 0, "z": -0.25}}
