"""What a lesson is made of."""

from dataclasses import dataclass

from gd_lab.lessons.claims import Claim, Played
from gd_lab.lessons.source import code_of
from gd_lab.settings import TABLE, Settings
from gd_lab.text.numbers import number


@dataclass(frozen=True)
class Challenge:
    """A goal to reach from `settings`, by changing only the `controls`."""

    text: str
    view: str  # "descend", "features", "landscape" or "hand"
    settings: Settings
    controls: tuple[str, ...]
    solution: Settings
    goal: tuple[Claim, ...]

    def check(self, experiment: Played, tried: Settings) -> tuple[bool, str]:
        """Whether the goal is met, and a sentence with this run's numbers."""
        for name in self.controls:
            # Clearing a control hands it to auto, which would do the learner's work.
            if tried[name] is None and None not in (self.settings[name], self.solution[name]):
                return False, f"Not yet: “{TABLE[name].label}” is yours to choose, not auto's."
        may_diverge = any(claim.right == "diverged" for claim in self.goal)
        if experiment.record.outcome == "diverged" and not may_diverge:
            return False, f"Not yet: it diverged, to a cost of {number(experiment.cost, 3)}."
        if missed := [claim for claim in self.goal if not claim.holds([experiment])]:
            found = missed[0].found([experiment])
            return False, f"Not yet: {found}, and the goal is {missed[0].wanted([experiment])}."
        found = " and ".join(dict.fromkeys(claim.found([experiment]) for claim in self.goal))
        return True, f"Done: {found}."


@dataclass(frozen=True)
class Lesson:
    title: str
    view: str  # a challenge's, or "compare"
    settings: Settings
    question: str
    options: tuple[str, ...]  # none where a line is fitted by hand
    answer: int  # the right option, counted from 0
    why: str
    source: str | None  # the dotted name of a function in gd_core
    challenge: Challenge
    runs: tuple[Settings, ...]  # those that race in a comparison, and otherwise `settings`
    claims: tuple[Claim, ...]

    def code(self) -> str | None:
        """The function that `source` names. It defines the run, which a shortcut may compute."""
        return code_of(self.source) if self.source else None
