"""A check as whole sentences, the same on the page and in the command."""

from dataclasses import dataclass, field

import numpy as np

from gd_lab.runs.experiment import Experiment
from gd_lab.runs.homework.check import FEW_STEPS, Check, is_right
from gd_lab.text.homework import exercise
from gd_lab.text.homework.findings import NAMES, explained
from gd_lab.text.numbers import counted, vector
from gd_lab.text.symbols import ETA, THETA

ALMOST = 1e-4  # of θ's size; float32 ends within about this of float64
CODE_TITLE = "The code to use, in numpy:"
SETTINGS = {"eta": ETA, "lambda": "λ", "epochs": "the epochs"}


@dataclass(frozen=True)
class Report:
    lead: str
    rest: str
    is_right: bool = False
    code: str = ""  # the lines to change
    notes: list[str] = field(default_factory=list)
    first_step_title: str = ""
    first_step: list[tuple[str, str]] = field(default_factory=list)

    @property
    def as_text(self) -> str:
        lines = [f"{self.lead} {self.rest}"]
        if self.code:
            lines += [CODE_TITLE, *(f"    {line}" for line in self.code.splitlines())]
        lines += self.notes
        if self.first_step:
            lines += [f"{self.first_step_title}:"]
            lines += [f"    {name}: {value}" for name, value in self.first_step]
        return "\n".join(lines)


def report(run: Experiment, check: Check) -> Report:
    if not check.fits:
        return _unknown(run, check)
    first, notes = check.fits[0], _several(run, check)
    if first.verdict == "matches":
        return Report("✓ It matches.", _match(run, check), True, notes=notes + _caveats(check))
    words = explained(run, first, check.epochs)
    if is_right(first, run.problem):
        return Report("✓ Your descent is right.", words.why, True, words.code, notes)
    name = NAMES[first.verdict]
    doubtful = notes or check.at_optimum or check.typed.is_rough or not check.typed.is_finite
    lead = f"✗ Perhaps {name}." if doubtful else f"✗ {name[0].upper()}{name[1:]}."
    if first.standardised and first.verdict != "scaled_units":
        notes.append(f"Your {THETA} was read as being for standardised x.")
    notes += [" ".join([_right_end(run, check), *_nearness(check), *_caveats(check)])]
    return Report(lead, words.why, False, words.code, notes)


def _shown(check: Check) -> str:
    """The right θ, to at least the digits that the student gave."""
    typed = check.typed
    with np.errstate(all="ignore"):
        given = np.nan_to_num(np.log10(np.abs(typed.values) / typed.units), posinf=0).max()
    return vector(check.right, int(np.clip(given + 2, 6, 12)))


def _right_end(run: Experiment, check: Check) -> str:
    if run.plan.solver == "svd":
        return f"The exact answer is {_shown(check)}."
    if not np.isfinite(check.right).all():
        return "With these settings, right code overflows."
    is_one_of_many = check.obstacle in ("sampling", "auto", "rounding") or run.plan.start is None
    who = "This run" if is_one_of_many else "Right code"
    return f"{who} ends at {_shown(check)}, after {counted(check.epochs, 'epoch')}."


def _match(run: Experiment, check: Check) -> str:
    first = check.fits[0]
    if first.how == "optimum":
        return f"To the digits that you gave, your {THETA} is the exact optimum."
    if first.how == "zeros":
        units = ", for standardised x" * first.standardised
        return (
            f"Right code gives your {THETA} from a start of zeros{units}. The run shown here has "
            "a random start: set the start to zeros to see yours."
        )
    if not check.typed.is_finite:
        return f"Right code overflows too with these settings, so try a smaller {ETA}."
    said = f"{_right_end(run, check)} Your {THETA} is the same, to the digits that you gave."
    diverged = run.record.outcome == "diverged"
    return said + f" The run diverges, so try a smaller {ETA}." * diverged


def _several(run: Experiment, check: Check) -> list[str]:
    others = [NAMES[finding.verdict] for finding in check.fits[1:]]
    if not others:
        return []
    if is_right(check.fits[0], run.problem):
        said = "Several programs fit, though: these numbers would also come out if "
    else:
        said = "Several mistakes fit: these numbers would also come out if "
    said += "; or if ".join(others) + ". "
    if check.fewer:
        epochs = counted(check.fewer, "epoch")
        return [
            f"{said}Fewer steps show more: run {epochs} in your code and here, and check again."
        ]
    if check.epochs > FEW_STEPS and not check.obstacle:
        return [f"{said}Here fewer steps would not tell them apart, so look for each in your code."]
    return [f"{said}Try all the digits, or another number of steps."]


def _nearness(check: Check) -> list[str]:
    if check.at_optimum:
        return [
            f"Your {THETA} is the exact optimum, to the digits that you gave. Right code can get "
            "there too, with more steps, standardised x or a formula."
        ]
    if check.fits or not check.typed.is_finite:
        return []
    if np.abs(check.typed.values - check.right).max() < ALMOST * np.abs(check.right).max():
        return ["Yours is very near: float32, or data rounded another way, could explain that."]
    return []


def _caveats(check: Check) -> list[str]:
    said = ["With so few digits this could be chance, so give more."] * check.typed.is_rough
    return said + [_SAMPLED] * (check.obstacle == "sampling")


_SAMPLED = (
    "This run draws its rows at random, so right code with other random numbers ends elsewhere. "
    "Only sampling in order (ordered) can be compared: take the rows first to last, in your code "
    "and here."
)


def _unknown(run: Experiment, check: Check) -> Report:
    lead, why = _why_unknown(run, check)
    notes = [" ".join([_right_end(run, check), *_nearness(check)])]
    if check.obstacle == "sampling" and check.auto:
        notes.append(_on_auto(check))
    if run.plan.start is None and run.plan.solver != "svd" and check.obstacle is not None:
        notes.append("The start is random here, so set it to your code's too.")
    units = ", on standardised x" * run.problem.scale
    title = f"Step 1{units}, to compare with your code's"
    return Report(lead, why, False, "", notes, title, exercise.first_step(run))


def _why_unknown(run: Experiment, check: Check) -> tuple[str, str]:
    not_yet, differs = "… It cannot be compared yet.", "✗ It does not match."
    fewer = f"Run {FEW_STEPS} epochs in your code and here, and check again."
    match check.obstacle:
        case "svd":
            return (
                "✗ It is not the exact answer.",
                "SVD takes no steps. To check a descent, choose its solver.",
            )
        case "sampling":
            return not_yet, _SAMPLED
        case "auto":
            return not_yet, _on_auto(check)
        case "length":
            return differs, f"Trying every mistake on so long a run would take minutes. {fewer}"
        case "rounding":
            return not_yet, (
                "Rounding errors grow along this run, so two right programs can part ways. "
                f"Use fewer steps or a smaller {ETA}, in your code and here."
            )
    if run.plan.start is None:
        return not_yet, "The start is random here. Set it to your code's, and check again."
    return differs, (
        "None of the classic mistakes gives your numbers by itself. See that the data and the "
        "settings are your exercise's, and then compare step 1."
    )


def _on_auto(check: Check) -> str:
    *most, last = (SETTINGS.get(name, name) for name in check.auto)
    names = f"{', '.join(most)} and {last}" if most else last
    return f"The lab chose {names} by itself. Give what your code uses, and check again."
