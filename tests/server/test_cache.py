import gc
import weakref

import numpy as np
import pytest

from gd_lab import files
from gd_lab.errors import InputError
from gd_lab.server import cache


def upload():
    return cache.Upload("a.csv", files.read(b"x,y\n1,2\n2,5\n3,4\n"))


def test_a_cache_keeps_the_latest_that_fit_in_its_bytes():
    kept, made = cache.Cache(2000), []
    for key in "abacab":
        kept.get(key, lambda key=key: made.append(key) or np.zeros(100))
    assert made == list("abcb")


def test_a_value_larger_than_the_cache_is_returned_and_not_kept():
    kept = cache.Cache(10)
    assert [kept.get("a", lambda n=n: np.full(9, n))[0] for n in (1, 2)] == [1, 2]


def test_all_uploads_together_are_bounded_and_a_refusal_loses_nothing(monkeypatch):
    gc.collect()
    first, second, mine = cache.Locker("first"), cache.Locker("second"), upload()
    room = cache.uploaded_bytes() + 1.5 * mine.nbytes
    monkeypatch.setattr(cache, "room", lambda: room)
    first.keep(upload())
    first.keep(mine)  # it takes the place of the first, so there is room
    with pytest.raises(InputError, match="no room"):
        second.keep(upload())
    assert first.upload is mine


def test_an_upload_is_freed_once_its_visitor_has_been_gone_a_while():
    here, gone = cache.Locker("here"), cache.Locker("gone")
    for locker in (here, gone):
        locker.keep(upload())
    table = weakref.ref(gone.upload.table)
    assert "gone" not in cache.sweep(lambda session: session != "gone", grace=60)
    assert cache.sweep(lambda session: session != "gone", grace=0) == ["gone"]
    assert table() is None
    assert here.upload
