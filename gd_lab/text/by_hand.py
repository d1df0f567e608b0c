"""How a line that was fitted by hand compares with the descent from it."""

from gd_lab.runs.experiment import Experiment
from gd_lab.text.numbers import counted, number


def how_close(run: Experiment, moved: bool) -> tuple[str, str]:
    """A lead and the rest. Unless `moved`, the run starts from the lesson's own line."""
    first, least = float(run.record.costs[0]), run.problem.least_cost
    if not run.problem.bowl.has_bottom:
        gap = "and no fit is the best"
    elif first - least <= 1e-4 * least + 1e-12 * run.problem.unit:
        gap = "as good as the best fit"
    elif least <= 1e-12 * run.problem.unit:
        gap = "and the best fit costs 0"
    elif first < 2 * least:
        gap = f"{number(100 * (first / least - 1), 2)} % above the least"
    else:
        gap = f"{number(first / least, 3)} times the least"
    lead = f"{'Your' if moved else 'The first'} line cost {number(first)}, {gap}."
    if run.record.outcome == "diverged":
        return lead, " From there, the computer's steps diverge."
    steps = counted(run.steps, "step")
    return lead, f" From there, the computer ends at {number(run.cost)} after {steps}."
