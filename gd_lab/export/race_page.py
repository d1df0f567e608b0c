"""A race on data, as Compare shows it, and the HTML file that plays it."""

from dataclasses import dataclass

from gd_core import Problem
from gd_lab.export.html_page import EVERY_STEP, page
from gd_lab.runs.experiment import Experiment, with_every_step
from gd_lab.scenes import compare
from gd_lab.settings import Settings
from gd_lab.text.notation import Notation


@dataclass(frozen=True)
class Race:
    runs: list[Experiment]  # all on the same rows
    winner: tuple[str, str]  # a few words, and the rest of the sentence
    lineup: list[str]

    @property
    def problem(self) -> Problem:
        return self.runs[0].problem


def race_page(race: Race, view: Settings, notation: Notation) -> bytes:
    runs = [with_every_step(run, EVERY_STEP // len(race.runs)) for run in race.runs]
    return page(compare.scene(runs, view, live=False), *race.winner, race.lineup, notation)
