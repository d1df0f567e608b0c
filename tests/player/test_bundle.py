from gd_lab.player import bundle


def test_both_edits_match_this_release_of_plotly_and_change_nothing_else():
    published = bundle.as_published()
    edited = bundle.quick_to_start(published)
    assert edited.count(b"window.gdAllTraces=()=>") == edited.count(b"this, (function(){") == 1
    undone = edited.replace(b"window.gdAllTraces=()=>", b"")
    assert undone.replace(b"this, (function(){", b"this, () => {")[:-5] == published.rstrip()[:-4]
