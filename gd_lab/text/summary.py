"""What `gd-lab run` prints: a few readable lines, or the object behind `--json`."""

from math import isfinite
from typing import Any

from gd_lab.runs import scores
from gd_lab.runs.experiment import Experiment
from gd_lab.runs.sources import has_table
from gd_lab.settings import TABLE, Settings, as_settings, names_in
from gd_lab.text import sentences
from gd_lab.text.numbers import vector
from gd_lab.text.scores import scored


def as_used(settings: Settings, experiment: Experiment) -> dict[str, Any]:
    """Every setting of the run, with autos resolved. Those that it has no use for are absent."""
    values = {name: settings[name] for name in names_in("data", "file")}
    values |= as_settings(vars(experiment.plan))
    study = experiment.study
    if has_table(settings):
        values |= {"x": tuple(each.name for each in study.features), "y": study.target.name}
    named = ("tol", "start")  # None is a value for these: "off" and "random"
    return {
        name: as_flag(name, value)
        for name, value in values.items()
        if name != "preset" and (value not in (None, ()) or name in named)
    }


def as_flag(name: str, value: Any) -> Any:
    """A number as itself, anything else as its text, and a repeated flag as a list."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    texts = TABLE[name].spell(value)
    return texts if len(texts) > 1 else texts[0]


def _finite(value: float) -> float | None:
    return value if isfinite(value) else None


def as_json(settings: Settings, experiment: Experiment) -> dict[str, Any]:
    problem, record = experiment.problem, experiment.record
    held_out = experiment.held_out_costs(record.path[-1:])
    rows, theta, classifies = experiment.study.problem, experiment.theta, problem.loss.classifies
    return {
        "theta": experiment.theta.tolist(),
        "terms": list(experiment.study.terms),
        "cost": experiment.cost,
        "r2": None if classifies else _finite(float(scores.r2(rows, theta))),
        "rmse": None if classifies else _finite(float(scores.rmse(rows, theta))),
        "accuracy": float(scores.accuracy(rows, theta)) if classifies else None,
        "exact_theta": None if problem.optimum is None else problem.optimum.tolist(),
        "exact_cost": None if problem.optimum is None else problem.least_cost,
        "outcome": record.outcome,
        "ended_at": None,
        "steps": experiment.steps,
        "rows_used": problem.m,
        "rows_skipped": experiment.study.rows_skipped,
        "eta_limit": _finite(problem.eta_limit),
        "condition": _finite(problem.condition) if problem.bowl.has_bottom else None,
        "advice": [
            {
                "text": advice.text,
                "fix": {n: as_flag(n, v) for n, v in as_settings(advice.fix).items()},
            }
            for advice in record.advice
        ],
        "notes": sentences.notes(experiment),
        "settings": as_used(settings, experiment),
    } | ({} if held_out is None else {"held_out_cost": float(held_out[0])})


def as_text(settings: Settings, experiment: Experiment) -> str:
    facts, study = as_json(settings, experiment), experiment.study
    skipped = "".join(f"; {len(rows):,} skipped: {why}" for why, rows in study.skipped.items())
    problem, exact = experiment.problem, experiment.problem.optimum
    rows = {
        "θ": f"{vector(experiment.theta, 10)}, cost {facts['cost']:.10g}",
        "exact θ": "none"
        if exact is None
        else f"{vector(exact, 10)}, cost {facts['exact_cost']:.10g}",
        "terms": ", ".join(("intercept", *study.terms)),
        "fit": scored(study.problem, experiment.theta, problem.loss.classifies),
        "rows": f"{facts['rows_used']:,} used{skipped}",
    }
    if facts["eta_limit"]:
        where = "" if problem.loss.square else " near the optimum"
        rows["bowl"] = (
            f"plain full batches are stable{where} below η = {problem.eta_limit:.8g}; "
            f"condition number {problem.condition:.6g}"
        )
    if study.held_out:
        rows["held out"] = f"{study.held_out.m:,} rows, cost {facts['held_out_cost']:.10g}"
        rows["held out"] += f", {scored(study.held_out, experiment.theta, problem.loss.classifies)}"
    if experiment.plan.solver != "svd":
        plan = experiment.plan
        length = sentences.length(experiment)
        rows["run"] = f"{plan.solver}, {plan.rule} steps, {sentences.rate(plan)}, {length}"
    lines = ["".join(sentences.verdict(experiment)), ""]
    lines += [f"  {label:<9}{text}" for label, text in rows.items()]
    lines += [f"\n{note}" for note in facts["notes"]]
    for advice in facts["advice"]:
        flags = " ".join(
            f"--{name.replace('_', '-')} {value}" for name, value in advice["fix"].items()
        )
        lines.append(f"\n{advice['text']}" + f"\n  Fix: {flags}" * bool(flags))
    return "\n".join(lines)
