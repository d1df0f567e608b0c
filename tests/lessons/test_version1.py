"""Lesson files of format version 1 still open. The folder beside this holds them, unchanged."""

from pathlib import Path

import pytest

from gd_lab.lessons.checking import faults
from gd_lab.lessons.reading import read

STORED = Path(__file__).parent / "version1"


@pytest.mark.parametrize("path", sorted(STORED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_stored_lesson_opens_and_holds(path):
    assert faults(read(path)) == []


def test_every_function_that_a_stored_lesson_can_name_is_shown(tmp_path):
    lesson, path = (STORED / "02-one-step.toml").read_text(encoding="utf-8"), tmp_path / "a.toml"
    for name in (STORED / "sources.txt").read_text(encoding="utf-8").split():
        path.write_text(lesson.replace("gd_core.problem.gradient", name), encoding="utf-8")
        assert "def " in read(path).code(), name
