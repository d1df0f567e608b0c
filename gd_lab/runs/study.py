"""Settings and a table -> the data to fit, with its exact answer."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gd_core import Problem, datasets
from gd_core.arrays import Floats, Ints
from gd_core.datasets import Dataset
from gd_core.losses import LOSSES
from gd_lab.errors import InputError, NeedsLandscapes
from gd_lab.feature import Feature
from gd_lab.runs import sources
from gd_lab.settings import Settings, names_in
from gd_lab.settings.value_types import Number

if TYPE_CHECKING:
    from gd_lab.files import Table

DRAWN = 1000  # rows; more than this are drawn as a sample
MAX_NUMBERS = 25_000_000  # rows times x columns; a link may name one column many times
AS_PRINTED = Number(-1e100, 1e100)  # built-in data has no file, so an x is typed as a setting is
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Study:
    """All that a run needs from the data. It is made once, however many runs follow."""

    data: Dataset  # the training rows
    problem: Problem
    held_out: Problem | None  # rows kept out of training, to test the fit on
    skipped: dict[str, Ints]  # the file's rows that were left out, by reason
    features: tuple[Feature, ...]  # one for each chosen x; a category has several columns
    target: Feature  # y

    @property
    def rows_skipped(self) -> int:
        return sum(map(len, self.skipped.values()))

    @property
    def nbytes(self) -> int:
        parts = [self.problem, self.held_out] if self.held_out else [self.problem]
        rows = sum(part.x.nbytes + part.y.nbytes + 32 * part.d**2 for part in parts)
        return rows + 8 * self.rows_skipped + 16_000

    @property
    def terms(self) -> tuple[str, ...]:
        """What each coefficient after the intercept multiplies."""
        names = self.data.x_names
        powers = range(2, self.problem.degree + 1)
        return names + tuple(names[0] + str(n).translate(SUPERSCRIPTS) for n in powers)

    @cached_property
    def drawn(self) -> Ints:
        return sample(self.problem.m, DRAWN)

    @cached_property
    def x_span(self) -> Floats:
        """The least and the greatest value of the first x, held-out rows included."""
        x = np.concatenate([part.x[:, 0] for part in (self.problem, self.held_out) if part])
        return np.array([x.min(), x.max()])

    def check_cost(self, cost: str) -> None:
        """Refuse a cost that classifies, unless y is two classes."""
        parts = [part for part in (self.problem, self.held_out) if part]
        if not LOSSES[cost].classifies or all(part.is_binary for part in parts):
            return
        values = np.unique(np.concatenate([part.y for part in parts])).tolist()
        has = f"{len(values):,} different values" if len(values) > 1 else "one value"
        if len(values) <= 5:
            has += ": " + ", ".join(map(self.target.show, values))
        raise InputError(
            "The log loss needs a y of two classes, written as 0 and 1 or as two words. "
            f"“{self.target.name}” has {has}. Choose another y, or the cost mse."
        )


def sample(m: int, most: int) -> Ints:
    """All of m rows, or as many as `most`, each as likely as any other."""
    if m <= most:
        return np.arange(m)
    return np.sort(np.random.default_rng(0).choice(m, most, replace=False))


def identity(settings: Settings) -> tuple[Any, ...]:
    """Every value that `prepare` looks at, to cache a study by."""
    values = (settings[name] for name in names_in("data", "file") if name != "preset")
    return (*values, bool(settings["point"]) and _may_classify(settings))


def _may_classify(settings: Settings) -> bool:
    return settings["cost"] in (None, "log")


def prepare(settings: Settings, table: "Table | None" = None, straight: bool = False) -> Study:
    """With `straight`, keep only the first x, as the straight-line pages do."""
    if settings["f"]:
        raise NeedsLandscapes("These settings are for a formula, and this page fits data.")
    skipped: dict[str, Ints] = {}
    table = table or sources.table_of(settings)
    x = settings["x"][:1] if straight else settings["x"]
    _check_size(table.rows if table else settings["rows"], len(x))
    if table is None or not sources.has_table(settings):
        data = _built_in(settings, x)
        features = tuple(Feature(name, read=AS_PRINTED.parse) for name in data.x_names)
        target = Feature(data.y_name)
    else:
        from gd_lab.files import select  # pandas takes long to import, and only files need it

        choices = (settings[name] for name in ("y", "decimal", "dates", "skip", "keep"))
        chosen = select(table, x, *choices)
        _check_size(*chosen.x.shape)  # a category has made several columns
        features, target, skipped = chosen.features, chosen.target, chosen.skipped
        dated = features[0].kind == "date"
        data = Dataset(chosen.x, chosen.y, chosen.x_names, chosen.y_name, dated)
    degree, share = (1, 0.0) if straight else (settings["degree"], settings["holdout"])
    if degree > 1 and len(settings["x"]) > 1:
        raise InputError(f"degree {degree} needs a single x, and {len(settings['x'])} are chosen.")
    if features[0].kind == "category":
        _check_category(features[0], straight, degree, bool(settings["point"]))
    if straight or degree > 1:
        features = features[:1]
        data = replace(data, x=np.ascontiguousarray(data.x[:, :1]), x_names=data.x_names[:1])
    data = _with_points(data, settings["point"], _may_classify(settings))

    try:
        held_out = None
        if share:
            out = _held_out_mask(len(data.y), share, settings["data_seed"])
            held_out = Problem(data.x[out], data.y[out], degree=degree)
            data = replace(data, x=data.x[~out], y=data.y[~out])
        problem = Problem(data.x, data.y, degree=degree)
        return Study(data, problem, held_out, skipped, features, target)
    except ValueError as error:
        raise InputError(str(error)) from None


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_NUMBERS:
        raise InputError(
            f"{rows:,} rows by {columns} x columns is over the limit of {MAX_NUMBERS:,} numbers."
        )


def _check_category(feature: Feature, straight: bool, degree: int, moved: bool) -> None:
    name, count = f"“{feature.name}”", len(feature.values)
    if straight and count > 2:
        raise InputError(
            f"{name} has {count} text values, which need {count - 1} slopes, and a straight line "
            "has one. Fit it on More features, or choose another x."
        )
    if degree > 1:
        raise InputError(f"degree {degree} needs an x of numbers, and {name} holds text.")
    if moved:
        raise InputError(f"point needs an x of numbers, and {name} holds text.")


def _built_in(settings: Settings, x: tuple[str, ...]) -> Dataset:
    name = settings["data"]
    if name in datasets.GENERATED:
        data = datasets.GENERATED[name](settings["rows"], settings["noise"], settings["data_seed"])
    else:
        data = datasets.RECORDED[name]()
    names = [*data.x_names]
    positions = {str(i): i for i in range(len(names))} | {name: i for i, name in enumerate(names)}
    for column in x:
        if column not in positions:
            raise InputError(f"The {name} data has no x “{column}”. It has: {', '.join(names)}.")
    if settings["y"] not in (None, data.y_name):
        raise InputError(f"The {name} data has no y “{settings['y']}”. It has: {data.y_name}.")
    if not x:
        return data
    chosen = [positions[column] for column in x]
    return replace(data, x=data.x[:, chosen], x_names=tuple(names[i] for i in chosen))


def _with_points(
    data: Dataset, points: tuple[tuple[float, float, float], ...], classify: bool
) -> Dataset:
    """Where y has two classes, a point joins the nearer one."""
    if not points:
        return data
    if data.x.shape[1] > 1:
        raise InputError("point moves a row of data with one x, and this has several.")
    pairs = np.column_stack([data.x, data.y])
    two_classes = classify and data.y.min() < data.y.max() and np.isin(data.y, (0, 1)).all()
    for row, x, y in points:
        if not (row.is_integer() and 0 <= row <= len(pairs)):
            raise InputError(f"point must name a row from 0 to {len(pairs):,}, not {row:g}.")
        if row == len(pairs):
            pairs = np.vstack([pairs, [x, y]])
        pairs[int(row)] = x, (y >= 0.5) if two_classes else y
    return replace(data, x=pairs[:, :1], y=pairs[:, 1])


def _held_out_mask(m: int, share: float, seed: int) -> np.ndarray:
    count = max(1, round(share * m))
    if m - count < 2:
        raise InputError(f"holdout {share:g} leaves fewer than two of the {m} rows to train on.")
    mask: np.ndarray = np.random.RandomState(seed).permutation(m) < count
    return mask
