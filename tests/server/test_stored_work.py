import json

import numpy as np
import pytest

from gd_lab.server import stored_work
from gd_lab.server.visitor_data import Work, digest


def test_any_bytes_come_back_as_they_were():
    random = np.random.default_rng(0)
    for size in range(1, 60):
        content = random.bytes(size)
        assert stored_work.unpacked(stored_work.packed(content)) == content


def test_the_largest_file_fits_the_quota_with_room_for_edits_even_if_it_does_not_compress():
    content = np.random.default_rng(0).bytes(stored_work.MAX_BYTES)
    text = stored_work.packed(content)
    assert text.isascii()
    assert len(text) < 5 * 2**20 - 400_000
    assert stored_work.unpacked(text) == content


def work():
    edits = {"upright a": {(2, 0): "12,5", (9, 1): ""}, "turned b": {(3, 1): "é"}}
    return Work("né.csv", digest(b"x,y"), b"x,y", edits, {"b": "x=1", "a": "dates=day-first"})


def test_edits_and_choices_come_back_for_every_sheet():
    record = stored_work.record(work(), {"choice": "file"})
    back, owners = stored_work.restored(record, stored_work.packed(b"x,y"))
    assert (back, owners) == (work(), {"choice": "file"})
    assert list(back.choices) == ["b", "a"]


@pytest.mark.parametrize("file", ["", stored_work.packed(b"another,file")])
def test_a_record_is_never_joined_to_another_file(file):
    back, _ = stored_work.restored(stored_work.record(work(), {}), file)
    assert (back.content, back.edits) == (None, work().edits)


@pytest.mark.parametrize("record", ["{", "[]", "{}", json.dumps({"owners": {}, "work": {"a": 1}})])
def test_a_damaged_record_is_refused(record):
    with pytest.raises(ValueError):
        stored_work.restored(record, "")
