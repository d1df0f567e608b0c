"""Run a lesson, to see whether it tells the truth and can be solved."""

from gd_lab.errors import InputError
from gd_lab.lessons.claims import Played
from gd_lab.lessons.lesson import Challenge, Lesson
from gd_lab.runs import landscape
from gd_lab.runs.experiment import experiment_on
from gd_lab.runs.study import prepare
from gd_lab.settings import Settings


def played(settings: Settings, view: str) -> Played:
    if view == "landscape":
        return landscape.descended(settings["f"], landscape.plan_of(settings))
    return experiment_on(prepare(settings, straight=view != "features"), settings, advise=False)


def attempted(challenge: Challenge, settings: Settings) -> tuple[bool, str]:
    return challenge.check(played(settings, challenge.view), settings)


def faults(lesson: Lesson) -> list[str]:
    challenge = lesson.challenge
    try:
        runs = [played(settings, lesson.view) for settings in lesson.runs]
        false = [claim for claim in lesson.claims if not claim.holds(runs)]
        at_first, _ = attempted(challenge, challenge.settings)
        solved, how = attempted(challenge, challenge.solution)
    except InputError as error:
        return [str(error)]
    return [
        *(f"“{claim.text}” is false: {claim.found(runs)}." for claim in false),
        *(["The challenge is met before anything is changed."] if at_first else []),
        *([] if solved else [f"The solution does not meet the goal. {how}"]),
    ]
