"""Each finding in words, with the code that mends it."""

from dataclasses import dataclass

from gd_lab.runs.experiment import Experiment
from gd_lab.runs.homework.mistakes import Finding, Verdict
from gd_lab.text.names import title
from gd_lab.text.symbols import THETA

NAMES: dict[Verdict, str] = {
    "factor_two": "the gradient is off by a factor of 2",
    "sum_not_mean": "the gradient is not divided by m",
    "wrong_sign": "the steps go uphill",
    "one_after_another": "the parameters are updated one after another",
    "no_intercept": "the intercept never moves",
    "one_step_off": "the number of steps is off",
    "swapped": "the numbers are in another order",
    "scaled_units": "standardised x was used",
    "broadcast": "an (m,) array met an (m, 1) one",
}
DEVIATIONS = {
    "population": "the standard deviation over m, as in numpy",
    "sample": "the standard deviation over m − 1, as in pandas and Octave",
}
TURNS = {
    "intercept": "moves the intercept, and only then takes the gradient for the {slopes}",
    "slopes": "moves the {slopes}, and only then takes the gradient for the intercept",
    "forwards": "moves each parameter, first to last, before it takes the next one's gradient",
    "backwards": "moves each parameter, last to first, before it takes the next one's gradient",
}


@dataclass(frozen=True)
class Words:
    why: str
    code: str = ""


def explained(run: Experiment, finding: Finding, epochs: int) -> Words:
    """For any finding but a match, on a run of so many epochs."""
    how, gradient, update = finding.how, _gradient_line(run), _update_line(run)
    slopes = "slope" if run.problem.d == 2 else "slopes"
    match finding.verdict:
        case "factor_two":
            return Words(_factor_two(run, how), gradient)
        case "sum_not_mean":
            two = {"": "", "half": ", and without the 2", "twice": ", and doubled"}[how]
            why = f"You get these numbers from the sum over the rows in place of their mean{two}."
            return Words(why, f"{gradient}  # m is the number of rows in the step")
        case "wrong_sign":
            why = "You get these numbers from adding the gradient, or from y − ŷ in place of ŷ − y."
            return Words(why, f"{gradient}  # prediction minus y\n{update}  # minus, not plus")
        case "one_after_another":
            why = f"You get these numbers from code that {TURNS[how].format(slopes=slopes)}."
            return Words(why, f"{gradient}  # all of it, from the old values\n{update}  # then all")
        case "no_intercept":
            why = f"You get these numbers from updating only the {slopes}."
            ones = "X = np.c_[np.ones(len(x)), x]  # the column of ones is the intercept's"
            return Words(why, f"{ones}\n{update}  # all of it, the intercept too")
        case "one_step_off":
            return Words(f"You get these numbers from one {how}.", _loop_lines(run, epochs))
        case "swapped":
            given = f"the {slopes} first" + ", backwards," * (
                how == "reversed" and slopes[-1] == "s"
            )
            why = f"Your descent is right, but you gave {given} and the intercept last."
            return Words(why, f"print(intercept, {slopes})")
        case "scaled_units":
            return _scaled(run, finding)
    flatten = "y = y.ravel()  # and likewise the predictions, and a single x"
    return Words(_broadcast(how), f"{flatten}\nassert (predictions - y).shape == (len(y),)")


def _factor_two(run: Experiment, how: str) -> str:
    why = f"You get these numbers from a gradient that is {how} as large as this cost's."
    other = {("mse", "half"): "half", ("half", "twice"): "mse"}.get((run.plan.cost, how))
    if not other:
        return why
    return (
        f"{why} It belongs to the cost {title('cost', other)}, and the lab is set to "
        f"{title('cost', run.plan.cost)}. If your course uses the first, your code is right: set "
        f"the cost to that ({other}). If not, change the gradient."
    )


def _scaled(run: Experiment, finding: Finding) -> Words:
    deviation = DEVIATIONS[finding.how]
    if not finding.standardised:
        why = f"You get these numbers from a right descent on x standardised by {deviation}, "
        why += "put back in the data's units."
        if run.problem.scale:
            return Words(why)
        code = "X = np.c_[np.ones(len(x)), x]  # x as it is"
        return Words(f"{why} If your exercise asks for that, turn Standardise x on.", code)
    why = f"Your {THETA} is for x standardised by {deviation}. "
    if not run.problem.scale:
        why += "If your exercise asks for that, turn Standardise x on. "
    ddof = ", ddof=1" * (finding.how == "sample")
    return Words(
        f"{why}The lines below put it in the data's units.",
        f"slopes = theta[1:] / x.std(axis=0{ddof})  # x as it was before\n"
        "intercept = theta[0] - np.sum(slopes * x.mean(axis=0))",
    )


def _broadcast(how: str) -> str:
    if how == "grown":
        return (
            f"Your {THETA} has a column for each row of data. That happens when ŷ − y is an "
            "(m, m) table, which numpy makes of those two shapes without a word."
        )
    pairs = "every error with every x" if how == "x" else "every prediction with every y"
    return f"You get these numbers from an (m, m) table, in which numpy pairs {pairs}."


def _gradient_line(run: Experiment) -> str:
    loss = run.problem.loss
    errors = "(sigmoid(X @ theta) - y)" if loss.classifies else "(X @ theta - y)"
    line = (
        f"gradient = {'2 * ' * (loss.square == 1)}X.T @ {'np.sign' * loss.has_corner}{errors} / m"
    )
    ridge = run.problem.penalty.ridge
    return line + f" + {ridge:.10g} * np.r_[0, theta[1:]]" * bool(ridge)


def _update_line(run: Experiment) -> str:
    plain = run.plan.rule == "plain" and not run.problem.pull
    return f"theta = theta - eta * {'gradient' if plain else 'direction'}"


def _loop_lines(run: Experiment, epochs: int) -> str:
    batches = run.batches
    line = f"for epoch in range({epochs}):"
    if batches.full:
        return f"{line}  # one update in each, and print after the last"
    return f"{line}\n    for first in range(0, {batches.m}, {batches.size}):  # one update in each"
