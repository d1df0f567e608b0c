import pytest

from gd_lab.errors import UnsupportedLibrary
from gd_lab.player import assets, plotly_internals
from gd_lab.player.plotly_internals import UNMARKED_NAMES


def test_both_edits_match_this_release_of_plotly_and_change_nothing_else():
    published = plotly_internals.as_published()
    edited = assets.contents()[assets.PLOTLY]
    assert edited.count(b"window.gdAllTraces=()=>") == edited.count(b"this, (function(){") == 1
    undone = edited.replace(b"window.gdAllTraces=()=>", b"")
    assert undone.replace(b"this, (function(){", b"this, () => {")[:-5] == published.rstrip()[:-4]


def refusal(monkeypatch, old, new):
    changed = plotly_internals.as_published().replace(old, new)
    monkeypatch.setattr(plotly_internals, "as_published", lambda: changed)
    with pytest.raises(UnsupportedLibrary) as refused:
        assets.contents.__wrapped__()
    return str(refused.value)


@pytest.mark.parametrize(
    "name", ["_fullLayout", "_plots", "_module", "_offset", "_length", *UNMARKED_NAMES]
)
def test_a_renamed_private_name_is_refused_by_name(monkeypatch, name):
    assert f": {name}. " in refusal(monkeypatch, name.encode(), f"{name}2".encode())


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (b"this, () => {", b"this,()=>{", "wraps the bundle"),
        (b".register([", b".add([", "registers the kinds of trace"),
    ],
)
def test_an_edit_that_no_longer_matches_is_refused_by_name(monkeypatch, old, new, named):
    assert named in refusal(monkeypatch, old, new)
