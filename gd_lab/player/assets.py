"""The player's files, and the plotly.js inside the `plotly` package, ready to be served."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

from gd_lab.player import plotly_internals

PLOTLY = "plotly.min.js"
_FOR_A_GIF = ("gif.js", "gif_encoder.js", "slide.js")  # fetched when Share asks for one
_NOT_THE_PLAYER = (PLOTLY, "loader.js", "live_control.js", "live_control_loader.js", *_FOR_A_GIF)
_HERE = Path(__file__).parent
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def contents() -> dict[str, bytes]:
    own = {
        path.name: path.read_bytes()
        for path in sorted(_HERE.iterdir())
        if path.suffix in MEDIA_TYPES
    }
    player = b"\n".join(own.values())
    return own | {PLOTLY: plotly_internals.prepared(plotly_internals.as_published(), player)}


def modules() -> list[str]:
    """The names of the ES modules that the player is made of."""
    return [name for name in contents() if name.endswith(".js") and name not in _NOT_THE_PLAYER]


@cache
def folder() -> str:
    """Relative, so that a path prefix works. It changes with the files, so caches may keep them."""
    return f"player/{hashlib.sha256(b''.join(contents().values())).hexdigest()[:10]}"


def loader(name: str = "loader.js") -> str:
    """A component's script, without its comments."""
    script = contents()[name].decode().replace("ASSETS", folder())
    return re.sub(r"/\*\*.*?\*/|^//[^\n]*", "", script, flags=re.MULTILINE)


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(contents()[name], 7)
