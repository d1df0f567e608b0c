"""Gradient descent as students write it, right and wrong. It shares no code with the lab."""

from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np

from gd_lab.runs.experiment import Experiment, record
from gd_lab.runs.homework.check import check, left_to_auto
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query
from gd_lab.text.homework.report import report


@dataclass
class Exercise:
    x: np.ndarray  # (m, k)
    y: np.ndarray
    cost: str = "half"
    eta: float = 0.02
    epochs: int = 40
    start: tuple | None = None  # zeros
    batch: int | None = None
    rule: str = "plain"
    ridge: float = 0

    @property
    def first(self):
        return np.array(self.start or np.zeros(self.x.shape[1] + 1), dtype=float)

    def query(self, **changes):
        names = [f"x{j}" for j in range(self.x.shape[1])]
        rows = (",".join(map(repr, row)) for row in np.c_[self.x, self.y].tolist())
        values = {"table": ";".join([",".join([*names, "y"]), *rows]), "x": names, "y": "y"}
        values |= {"cost": self.cost, "eta": self.eta, "epochs": self.epochs, "rule": self.rule}
        values["start"] = ",".join(map(repr, self.first.tolist()))
        if self.batch:
            values |= {"solver": "minibatch", "batch": self.batch, "sampling": "ordered"}
        if self.ridge:
            values |= {"penalty": "ridge", "lambda": self.ridge}
        values = {name: value for name, value in (values | changes).items() if value is not None}
        return urlencode(values, doseq=True)


def exercise(features=1, cost="half", m=23, seed=0, **settings):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0.5, 4, (m, features)).round(2)
    y = (3 + x @ rng.uniform(1, 2, features) + rng.normal(size=m)).round(2)
    return Exercise(x, 1.0 * (y > np.median(y)) if cost == "log" else y, cost, **settings)


def standardised(x, ddof=0):
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=ddof)


@np.errstate(all="ignore")
def solve(task, mistake="", x=None):
    X = np.c_[np.ones(len(task.y)), task.x if x is None else x]
    theta, size, d = task.first, task.batch or len(X), X.shape[1]
    v, s, two = np.zeros(d), np.zeros(d), 2 if task.cost == "mse" else 1

    def error(p, y):
        p = 1 / (1 + np.exp(-p)) if task.cost == "log" else p
        return np.sign(p - y) if task.cost == "mae" else two * (p - y)

    def derivative(j, X, y):
        m, p, column = len(y), X @ theta, X[:, j]
        total = np.sum(error(p, y) * column)
        if mistake == "y is a column":
            total = np.sum(error(p, y[:, None]) * column)
        elif mistake == "y is a column, mean":
            total = np.mean(error(p, y[:, None]) * column) * m
        elif mistake == "predictions are a column, mean":
            total = np.mean(error(p[:, None], y) * column) * m
        elif mistake == "x is flat, mean":
            total = np.mean(error(p[:, None], y[:, None]) * column) * m
        g = total / m + (two * task.ridge / len(task.y) * theta[j] if j else 0)
        return g * {"twice": 2, "half": 0.5, "sum": m, "plus": -1}.get(mistake, 1)

    def move(j, g, t):
        if task.rule == "momentum":
            g = v[j] = 0.9 * v[j] + g
        elif task.rule == "adam":
            v[j], s[j] = 0.9 * v[j] + 0.1 * g, 0.999 * s[j] + 0.001 * g * g
            g = v[j] / (1 - 0.9**t) / (np.sqrt(s[j] / (1 - 0.999**t)) + 1e-8)
        elif task.rule == "rmsprop":
            s[j] = 0.99 * s[j] + 0.01 * g * g
            g = g / (np.sqrt(s[j]) + 1e-8)
        theta[j] -= task.eta * g

    turns = {
        "first to last": [[j] for j in range(d)],
        "last to first": [[j] for j in reversed(range(d))],
        "b then w": [[0], range(1, d)],
        "w then b": [range(1, d), [0]],
        "only w": [range(1, d)],
    }.get(mistake, [range(d)])
    t = 0
    for _ in range(task.epochs + {"one more": 1, "one fewer": -1}.get(mistake, 0)):
        for first in range(0, len(X), size):
            rows, t = slice(first, first + size), t + 1
            for turn in turns:
                for j, g in [(j, derivative(j, X[rows], task.y[rows])) for j in turn]:
                    move(j, g, t)
    return np.roll(theta, -1) if mistake == "w, b" else theta


class Lab:
    """One run, against which any θ can be checked."""

    def __init__(self, query):
        self.settings = from_query(query)
        study = prepare(self.settings)
        plan = self.settings.plan_for(study.problem)
        self.run = Experiment(study, record(study.problem, plan, advise=False))

    def check(self, mine):
        auto = left_to_auto(self.settings, self.run)
        return check(self.run.study.problem, self.run.record, str(mine), auto)

    def report(self, mine):
        return report(self.run, self.check(mine))

    def says(self, mine):
        return self.report(mine).as_text
