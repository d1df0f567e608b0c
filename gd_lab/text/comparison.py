"""The Compare page's race in words: the runs' names, the winner and the results."""

from collections.abc import Sequence

import numpy as np

from gd_core import Plan
from gd_core.rules import RULES
from gd_lab.runs import race
from gd_lab.runs.experiment import Experiment
from gd_lab.settings import Settings
from gd_lab.text import sentences
from gd_lab.text.names import title
from gd_lab.text.numbers import counted, number, vector


def _facets(plan: Plan) -> dict[str, str]:
    """All that can tell a run from another, most telling first. What it has no use for is empty."""
    return {
        "solver": title("solver", plan.solver) + f" {plan.batch}" * (plan.solver == "minibatch"),
        "rule": title("rule", plan.rule),
        "scale": "standardised" if plan.scale else "unscaled",
        "cost": f"{plan.cost} cost",
        "penalty": f"{plan.penalty} λ = {number(plan.strength or 0)}"
        if plan.penalty != "none"
        else "no penalty",
        "rate": sentences.rate(plan),
        "beta": f"β = {plan.beta:g}" * RULES[plan.rule].uses_beta,
        "sampling": title("sampling", plan.sampling or "").lower() * (plan.solver != "batch"),
        "tol": "" if plan.tol is None else f"tol {number(plan.tol)}",
        "epochs": counted(plan.epochs or 0, "epoch"),
        "first_t": "t from 1" * (plan.first_t and "first_t" in plan.takes),
        "seed": f"seed {plan.seed}",
    }


def labels(runs: list[Experiment]) -> list[str]:
    """A different name for each run.

    It has any rule that is not plain, any solver, scaling, cost or penalty that differs, and as
    little else as tells the runs apart.
    """
    facets = [_facets(run.plan) for run in runs]
    differing = [key for key in facets[0] if len({each[key] for each in facets}) > 1]
    keys = [key for key in differing if key in ("solver", "scale", "cost", "penalty")]
    if any(run.plan.rule != "plain" for run in runs):
        keys.append("rule")

    def names(keys: list[str]) -> list[str]:
        return [", ".join(v for k, v in each.items() if v and k in keys) for each in facets]

    for key in differing:
        if len(set(names([*keys, key]))) > len(set(names(keys))):
            keys.append(key)
    found = names(keys) if all(names(keys)) else names([*keys, "solver"])
    return [name + f" (run {i})" * (found.count(name) > 1) for i, name in enumerate(found, 1)]


def recipe(run: Experiment, name: str) -> str:
    """A run's name, and the solver, rate and length that it leaves out. Auto may have set them."""
    facets, taken = _facets(run.plan), int(run.epochs(run.record.steps)[-1])
    stopped = taken < (run.plan.epochs or 0)
    length = f"stopped after {counted(taken, 'epoch')}" if stopped else facets["epochs"]
    said = name.partition(" (run ")[0]
    rest = [part for part in (facets["solver"], facets["rate"], length) if part not in said]
    return f"{name}: {', '.join(rest)}" if rest else name


def winner(runs: list[Experiment], result: race.Result, clock: str) -> tuple[str, str]:
    """Who won: a few words, and the rest of the sentence."""
    problem, names = runs[0].problem, labels(runs)
    goal = f"within {100 * race.FINISH_LINE:g} % of the least cost"
    if race.margin(problem) > race.FINISH_LINE * problem.least_cost:
        goal = "near the least cost of about 0"
    if not race.share_an_optimum(runs):
        whose = "their" if len(result.winners) > 1 else "its"
        goal = f"within {100 * race.FINISH_LINE:g} % of {whose} own least cost"
    if not any(run.problem.bowl.has_bottom for run in runs):
        return "No run can arrive", ": the classes are separable, so there is no optimum."
    if not result.winners:
        return "No run", f" settles {goal}."
    unit = {"steps": "step", "epochs": "epoch", "rows": "row"}[clock] + "s" * (result.time != 1)
    since = f"{number(result.time)} {unit} on" if result.time else "the start"
    who, rest = listed([names[i] for i in result.winners]), f"{goal} from {since}."
    if len(runs) == 1:
        return f"{who} runs alone", f": it is {rest}"
    if len(result.winners) == 1:
        return f"{who} wins {title('clock', clock).lower()}", f": it is {rest}"
    who = f"All {len(runs)} runs" if len(result.winners) == len(runs) > 2 else who
    return f"{who} tie {title('clock', clock).lower()}", f": they are {rest}"


def lineup(entrants: list[race.Entrant], runs: list[Experiment], settings: Settings) -> list[str]:
    """What races, and where the race has made a run differ from the same run alone."""
    names = labels(runs)
    if not settings["pin"]:
        return ["The three solvers race.", *(f"{each}." for each in map(recipe, runs, names))]
    said = ["Only pinned runs race, on the current data, start and seed."]
    if not race.share_an_optimum(runs):
        first = names[[run is race.reference(runs) for run in runs].index(True)]
        said.append(f"Their optima differ, and the plots show the cost of {first}.")
    changes = [race.overruled(each.pin, settings) + ["start"] * each.moved for each in entrants]
    changed: dict[str, list[str]] = {}
    for name, change in zip(names, changes, strict=True):
        if change:
            changed.setdefault(listed(list(dict.fromkeys(change))), []).append(name)
    for what, who in changed.items():
        whom = "every run" if len(who) == len(runs) > 1 else listed(who)
        said.append(f"Alone, {whom} had a different {what.replace('data', 'data set')}.")
    return said


def listed(parts: Sequence[str]) -> str:
    """
    >>> listed(["SGD"]), listed(["Batch", "SGD, Adam", "SGD"])
    ('SGD', 'Batch; SGD, Adam and SGD')
    """
    mark = "; " if any("," in part for part in parts) else ", "
    return " and ".join(filter(None, [mark.join(parts[:-1]), parts[-1]]))


def results(runs: list[Experiment]) -> list[list[str]]:
    """A table of where the runs end, with its heading first."""
    rows = [
        [
            _marked(name, run),
            vector(run.theta),
            _from_optimum(run),
            f"{run.steps:,}",
            f"{run.batches.rows_seen(run.record.steps[-1:])[0]:,}",
        ]
        for run, name in zip(runs, labels(runs), strict=True)
    ]
    return [["run", "final θ", "from exact", "steps", "rows seen"], *rows]


def _from_optimum(run: Experiment) -> str:
    optimum = run.problem.optimum
    return "–" if optimum is None else number(float(np.linalg.norm(run.theta - optimum)), 2)


def _marked(name: str, run: Experiment) -> str:
    """The mark for unfinished is left off, as it would look like a name cut short."""
    outcome = run.record.outcome
    return name if outcome == "unfinished" else f"{name} {sentences.MARKS[outcome]}"
