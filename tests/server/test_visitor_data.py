import gc
import weakref

import numpy as np
import pytest

from gd_lab import files
from gd_lab.errors import InputError
from gd_lab.server import visitor_data


def upload():
    table = files.read(b"x,y\n1,2\n2,5\n3,4\n")
    return visitor_data.Upload("a.csv", {}, table, {}, table)


def test_all_uploads_together_are_bounded_and_a_refusal_loses_nothing(monkeypatch):
    gc.collect()
    first, second, mine = (
        visitor_data.VisitorData("first"),
        visitor_data.VisitorData("second"),
        upload(),
    )
    room = visitor_data.uploaded_bytes() + 1.5 * mine.nbytes
    monkeypatch.setattr(visitor_data, "byte_limit", lambda: room)
    first.keep(None, upload())
    first.keep(None, mine)  # it takes the place of the first, so there is room
    with pytest.raises(InputError, match="no room"):
        second.keep(None, upload())
    assert first.upload is mine


def test_an_upload_is_freed_once_its_visitor_has_been_gone_a_while():
    here, gone = visitor_data.VisitorData("here"), visitor_data.VisitorData("gone")
    for visitor in (here, gone):
        visitor.keep(visitor_data.Work("a.csv", "digest", b"x,y"), upload())
    table = weakref.ref(gone.upload.table)
    assert "gone" not in visitor_data.free_departed(lambda session: session != "gone", grace=60)
    assert visitor_data.free_departed(lambda session: session != "gone", grace=0) == ["gone"]
    assert (table(), gone.work) == (None, None)
    assert here.upload


def test_a_hundred_tiny_files_fit_in_a_megabyte_and_results_count_once_they_are_held(monkeypatch):
    gc.collect()
    room = visitor_data.uploaded_bytes() + 2**20
    monkeypatch.setattr(visitor_data, "byte_limit", lambda: room)
    hall = [visitor_data.VisitorData(str(number)) for number in range(100)]
    for visitor in hall:
        visitor.keep(None, upload())
    before = visitor_data.uploaded_bytes()
    hall[0].upload.cache.get("run", lambda: np.zeros(1000))
    assert visitor_data.uploaded_bytes() == before + 8000
    for visitor in hall:
        assert visitor.upload.cache.get("large", lambda: np.ones(10_000)).sum() == 10_000
    assert room - 80_000 < visitor_data.uploaded_bytes() <= room
