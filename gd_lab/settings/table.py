"""The one table of settings. The sidebar, the URL and the command's flags all come from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from gd_core import Plan
from gd_core.auto.plan import MAX_STEPS
from gd_core.rules import RULES
from gd_core.schedules import SCHEDULES
from gd_lab.errors import InputError
from gd_lab.feature import MAX_FEATURES
from gd_lab.settings.data_names import DataName
from gd_lab.settings.presets import PRESETS
from gd_lab.settings.value_types import (
    Choice,
    Encoding,
    FormulaText,
    Number,
    Numbers,
    Ranges,
    Switch,
    Text,
    ValueType,
)

MAX_LISTED_ROWS = 200
MAX_PINS = 6
MAX_POINTS = 50
MAX_TABLE = 6000  # characters

# The settings whose controls can go with an embedded picture.
EMBEDDABLE = (
    *("solver", "rule", "eta", "t0", "t1", "batch", "epochs", "beta", "lambda"),
    *("scale", "degree", "noise", "f"),
)

Group = Literal["data", "file", "run", "view"]


@dataclass(frozen=True)
class Setting:
    """One row of the table: a URL parameter, a flag and a control of the same name."""

    name: str
    group: Group
    label: str
    value_type: ValueType
    default: Any
    help: str
    unset: str = "auto"  # the word for a default of None
    most: int = 1  # how often it may be given; above 1, its value is a tuple

    def parse(self, texts: Sequence[str]) -> Any:
        if len(texts) > self.most > 1:
            raise InputError(f"{self.name} can be given at most {self.most} times.")
        values = tuple(self._parse_one(text) for text in texts[-self.most :])
        return values if self.most > 1 else values[0]

    def _parse_one(self, text: str) -> Any:
        # A column or a sheet may really be called "auto".
        words = ("",) if isinstance(self.value_type, Text) else ("", "auto", self.unset)
        if self.most == 1 and text.strip().lower() in words:
            return self.default
        try:
            return self.value_type.parse(text)
        except ValueError:
            message = f"{self.name} must be {self.allowed}, not “{text[:40]}”."
            if "," in text and isinstance(self.value_type, Number) and not self.value_type.whole:
                message += " Write it without commas, and with a point for decimals."
            raise InputError(message) from None

    def spell(self, value: Any) -> list[str]:
        if value is None:
            return [self.unset]
        return [self.value_type.spell(part) for part in (value if self.most > 1 else [value])]

    @property
    def allowed(self) -> str:
        open_ended = self.default is None and not isinstance(self.value_type, Text)
        return self.value_type.allowed + (f", or {self.unset}" if open_ended else "")


def _choice(**titles: str) -> Choice:
    return Choice({value.replace("_", "-"): title for value, title in titles.items()})


_POSITIVE = Number(1e-250, 1e250)
_ROW = Number(1, 10**7, whole=True)
_SEED = Number(0, 2**32 - 1, whole=True)

# fmt: off
_ROWS = (
    Setting("preset", "data", "Example", Choice({n: p.title for n, p in PRESETS.items()}), None,
            "A worked example. A setting given beside it wins.", unset="none"),
    Setting("data", "data", "Data", DataName(), "line",
            "The data to fit."),
    Setting("table", "data", "Table", Text(MAX_TABLE), None,
            "A small table to fit in place of other data, like hours,score;1,52;2,55."),
    Setting("f", "data", "Formula", FormulaText(), None,
            "A formula to descend on, in place of data.", unset="none"),
    Setting("data_seed", "data", "Data seed", _SEED, 20,
            "Seeds generated data, and the choice of held-out rows."),
    Setting("rows", "data", "Rows", Number(2, 1_000_000, whole=True), 100,
            "Rows of generated data."),
    Setting("noise", "data", "Noise", Number(0, 1e6), 1.0,
            "How far generated rows scatter."),
    Setting("degree", "data", "Degree", Number(1, 15, whole=True), 1,
            "Fit a polynomial of this degree in one x."),
    Setting("holdout", "data", "Held-out share", Number(0, 0.9), 0.0,
            "The share of rows kept out of training, to test the fit on."),
    Setting("point", "data", "Moved point", Numbers("row,x,y", 3, 3), (),
            "Move a row, counted from 0, to x,y. The row after the last is a new one.",
            most=MAX_POINTS),
    Setting("sheet", "file", "Sheet", Text(), None,
            "A workbook's sheet. Otherwise, the first with a table of numbers."),
    Setting("x", "file", "x", Text(), (),
            "A column to predict from: its header, or its position from 0.", most=MAX_FEATURES),
    Setting("y", "file", "y", Text(), None,
            "The column to predict: its header, or its position from 0."),
    Setting("decimal", "file", "Decimal mark", _choice(point="1,234.5", comma="1.234,5"), None,
            "The decimal mark, where the file leaves it open."),
    Setting("dates", "file", "Dates", _choice(day_first="31/12", month_first="12/31"), None,
            "The order in dates, where the file leaves it open."),
    Setting("encoding", "file", "Encoding", Encoding(), None,
            "A text file's encoding, by Python's name for it, such as cp1251 or gbk."),
    Setting("turn", "file", "Swap rows and columns", Switch(), False,
            "Read the table's rows as columns. Its header becomes column 0."),
    Setting("skip", "file", "Rows left out", _ROW, (),
            "A row to leave out, numbered as in the file.", most=MAX_LISTED_ROWS),
    Setting("keep", "file", "Rows put back", _ROW, (),
            "A row to use, though it was taken for a total or the like.", most=MAX_LISTED_ROWS),
    Setting("solver", "run", "Solver",
            _choice(batch="Batch", sgd="SGD", minibatch="Mini-batch", svd="SVD"), "batch",
            "Each step looks at all rows (batch), one row (SGD) or a few (mini-batch). "
            "SVD takes no steps: it solves for the answer."),
    Setting("schedule", "run", "Schedule",
            Choice({name: entry.title for name, entry in SCHEDULES.items()}), None,
            "How the learning rate changes with the step t."),
    Setting("eta", "run", "Learning rate η", _POSITIVE, None,
            "Each step moves θ by η times the gradient."),
    Setting("t0", "run", "t0", _POSITIVE, None,
            "In decay, a larger t0 makes every step longer."),
    Setting("t1", "run", "t1", _POSITIVE, None,
            "In decay, the rate has halved after t1 steps."),
    Setting("first_t", "run", "First t", Number(0, 1, whole=True), 0,
            "The t of the first step in decay."),
    Setting("batch", "run", "Batch size", Number(1, 10**9, whole=True), 20,
            "Rows in a mini-batch. More than there are means all."),
    Setting("epochs", "run", "Epochs", Number(1, MAX_STEPS, whole=True), None,
            "Passes over the data."),
    Setting("tol", "run", "Tolerance", Number(0, 1e250), None,
            "Stop after 5 epochs in a row whose mean loss did not beat the best by this much.",
            unset="off"),
    Setting("sampling", "run", "Sampling",
            _choice(replace="With replacement", shuffle="Shuffled", ordered="In order"), None,
            "How rows are drawn. Auto is replace for SGD, and shuffle otherwise."),
    Setting("cost", "run", "Cost",
            _choice(mse="(1/m) Σ (ŷ − y)²", half="(1/2m) Σ (ŷ − y)²", mae="(1/m) Σ |ŷ − y|",
                    log="Log loss"), None,
            "The mean squared error, half of it, the mean absolute error, or the log loss of "
            "σ(θ·x). Auto is the log loss for a y of two classes, and otherwise the first."),
    Setting("penalty", "run", "Penalty", _choice(none="None", ridge="Ridge", lasso="Lasso"), "none",
            "A price on large coefficients. Ridge shrinks them, and lasso sets some to 0."),
    Setting("lambda", "run", "Strength λ", Number(0, 1e100), None,
            "The penalty's strength, as scikit-learn's alpha, or 1/C. Auto is 1."),
    Setting("scale", "run", "Standardise x", Switch(), None,
            "Shift and stretch x to mean 0 and standard deviation 1. Auto does when the "
            "condition number is over 100 and no rate or λ is given."),
    Setting("start", "run", "Start θ",
            Numbers("numbers with commas between, like 0,0", 1, MAX_FEATURES + 1), None,
            "The first θ in the data's units, intercept first. On a formula, x or x,y.",
            unset="random"),
    Setting("seed", "run", "Seed", _SEED, 42,
            "Seeds the start and the sampling."),
    Setting("rule", "run", "Update rule",
            Choice({name: entry.title for name, entry in RULES.items()}), "plain",
            "How a gradient becomes a step, as in torch.optim."),
    Setting("beta", "run", "Momentum β", Number(0, 0.9999), 0.9,
            "The share of its velocity that momentum, Nesterov or Adam keeps."),
    Setting("present", "view", "Present", Switch("0", "1"), False,
            "Fill the screen, for a projector."),
    Setting("notation", "view", "Notation", _choice(theta="θ, η", wb="w, b, α"), "theta",
            "The letters that your course uses. No number changes."),
    Setting("mine", "view", "Your θ", Text(2000), None,
            "The θ that your own code ended at, intercept first, to check it.", unset="none"),
    Setting("controls", "view", "Embedded control", Choice({n: n for n in EMBEDDABLE}), (),
            "A control to show where the lab is embedded in another page.", most=4),
    Setting("lines", "view", "Lines",
            _choice(moving="Moving line", first="First 20 steps", spaced="Ten lines"), "moving",
            "The moving line, or one of two still views."),
    Setting("residuals", "view", "Residuals", Switch(), False,
            "Join each row to the moving line."),
    Setting("equal", "view", "Equal axes", Switch(), False,
            "Draw both θ axes to one scale, so that right angles look right."),
    Setting("surface", "view", "3D", Switch(), False,
            "Show the cost as a surface."),
    Setting("field", "view", "Gradient field", Switch(), False,
            "Show the way downhill all over a formula in x and y."),
    Setting("window", "view", "Window", Ranges("ranges like -5,5 or -5,5,-2,2", 2, 4), None,
            "The part of a formula that is in view: the ends of x, and then those of y."),
    Setting("linear", "view", "Linear steps", Switch(), False,
            "Space the steps of the cost curve evenly, instead of on a log scale."),
    Setting("at", "view", "Predict at", Text(), (),
            "The x to predict at. With several x columns, one for each.", most=MAX_FEATURES),
    Setting("clock", "view", "Clock",
            _choice(steps="By steps", epochs="By epochs", rows="By rows seen"), "steps",
            "What the runs of a comparison are raced by."),
    Setting("pin", "view", "Pinned run", Text(), (),
            "A run to compare, as its own query string.", most=MAX_PINS),
    Setting("horizon", "view", "Steps", Number(1, 1000, whole=True), 30,
            "The steps after which the Learning rate page judges a rate."),
    Setting("across", "view", "Across", Number(0, MAX_FEATURES, whole=True), 0,
            "The coefficient along the slice's horizontal axis."),
    Setting("up", "view", "Up", Number(0, MAX_FEATURES, whole=True), 1,
            "The coefficient along the slice's vertical axis."),
    Setting("lesson", "view", "Lesson", Text(), None,
            "A lesson, by its file's name."),
    Setting("stage", "view", "Stage",
            _choice(question="Question", answer="Answer", challenge="Challenge"), "question",
            "How far the lesson has got."),
    Setting("guess", "view", "Guess", Number(0, 99, whole=True), None,
            "The option chosen at the lesson's question, counted from 0.", unset="none"),
    Setting("attempt", "view", "Attempt", Text(1000), None,
            "What has been changed in the lesson's challenge, as its own query string."),
    Setting("drawn", "view", "Drawn line", Numbers("two numbers, like 9,-2", 2, 2), None,
            "The line that was fitted by hand in a lesson, intercept first.", unset="none"),
    Setting("best", "view", "Show the best fit", Switch(), False,
            "Show the best fit beside a line that is fitted by hand."),
)
# fmt: on
TABLE = {setting.name: setting for setting in _ROWS}
WAY_OF_SHOWING = ("present", "controls", "notation")  # these outlast any change of the run
LESSON_PROGRESS = ("stage", "guess", "attempt", "drawn", "best")
# The settings that make up a Plan, each with its field there. Python keeps the word lambda.
_FIELDS = {{"strength": "lambda"}.get(entry.name, entry.name): entry.name for entry in fields(Plan)}
PLANNED = {name: field for name, field in _FIELDS.items() if name in TABLE}


def as_settings(planned: Mapping[str, Any]) -> dict[str, Any]:
    """Fields of a Plan, such as a fix, under the names of their settings."""
    return {name: planned[field] for name, field in PLANNED.items() if field in planned}


def names_in(*groups: Group) -> tuple[str, ...]:
    return tuple(name for name, setting in TABLE.items() if setting.group in groups)
