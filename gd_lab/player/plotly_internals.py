"""What Python does with the insides of plotly.js: two edits, and a check of the player's names.

pyproject.toml holds `plotly` to one minor version because of this file and its JavaScript twin.
"""

import re
from importlib.metadata import version
from importlib.resources import files

from gd_lab.errors import UnsupportedLibrary

# What each edit changes: (the pattern, its replacement). As published, plotly.js holds up the page
# for longer than all of Streamlit takes to start.
EDITS = {
    # A browser compiles a function in brackets while the file downloads, off the page's thread.
    "the function that wraps the bundle": (
        rb"(?s)this, \(\) => \{(.*)\}\)\);\s*$",
        rb"this, (function(){\1})));",
    ),
    # Scatter is built in. The forty-odd other kinds of trace wait until the 3D surface needs them.
    "the call that registers the kinds of trace": (
        rb";([\w$]+\.register\(\[(?:[\w$]+\(\),?){30,}\]\))",
        rb";window.gdAllTraces=()=>\1",
    ),
}
# Undocumented names that the player uses, besides those that begin with an underscore.
UNMARKED_NAMES = ("calcdata", "c2p", "p2c", "scatterlayer", "glplot", "dataScale", "cameraParams")


def as_published() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def prepared(bundle: bytes, player: bytes) -> bytes:
    """The bundle, edited to start sooner. Raises unless it fits the edits and the player's code.

    A name is only looked for. That it still means the same is left to the browser tests.
    """
    names = {*UNMARKED_NAMES, *re.findall(r"\.(_[a-zA-Z]\w*)", player.decode())}
    missing = [name for name in sorted(names) if not re.search(rf"\.{name}\b".encode(), bundle)]
    for target, (pattern, replacement) in EDITS.items():
        bundle, made = re.subn(pattern, replacement, bundle, count=1)
        if not made:
            missing.append(target)
    if missing:
        raise UnsupportedLibrary(f"plotly {version('plotly')}", missing)
    return bundle
