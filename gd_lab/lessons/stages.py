"""The stages of a lesson, and the one path that leads through all lessons."""

from collections.abc import Iterable
from itertools import product
from typing import Literal, get_args

Stage = Literal["question", "answer", "challenge"]
Place = tuple[str, Stage]  # a lesson's name, and a stage of it


def neighbours(lessons: Iterable[str], here: Place) -> tuple[Place | None, Place | None]:
    """The places before and after this one. The path has nothing beyond its ends.

    >>> neighbours(["one", "two"], ("one", "challenge"))
    (('one', 'answer'), ('two', 'question'))
    """
    path: list[Place | None] = [None, *product(lessons, get_args(Stage)), None]
    at = path.index(here)
    return path[at - 1], path[at + 1]
