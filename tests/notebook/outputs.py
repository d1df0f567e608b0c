"""An output, taken apart as a browser would."""

import base64
import gzip
import json
import re
from html import unescape

import numpy as np

RANDOM = np.random.default_rng(0)
X = 2 * RANDOM.random(30)
Y = 4 + 3 * X + RANDOM.normal(size=30)


def document(output):
    return unescape(
        re.fullmatch(r"(?s)<iframe [^>]*? srcdoc='([^']*)'>[^<]*</iframe>", output._repr_html_())[1]
    )


def notes(output):
    return unescape(re.search(r"(?s)</h1>\s*<p>(.*?)</p>", document(output))[1])


def scene(output):
    def unpacked(value):
        if "bdata" not in value:
            return value
        return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])

    packed = re.search(r'id="scene">([^<]*)', document(output))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)), object_hook=unpacked)


def readout(output):
    return {each["label"]: each["values"] for each in scene(output)["readout"]}


def loop(eta=0.1, steps=50):
    """A student's descent on X and Y, as a list of (2,) arrays."""
    design, thetas = np.c_[np.ones(len(X)), X], [np.zeros(2)]
    with np.errstate(all="ignore"):
        for _ in range(steps):
            thetas.append(thetas[-1] - eta * 2 / len(X) * design.T @ (design @ thetas[-1] - Y))
    return thetas
