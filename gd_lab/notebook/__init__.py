"""The lab in a notebook's cell.

keywords -> Settings     keywords
x and y  -> a Table      columns
path     -> an array     path_argument
the run  -> an iframe    output
"""

from typing import Any

from gd_lab.errors import InputError
from gd_lab.notebook import keywords, output, path_argument
from gd_lab.notebook.output import Output
from gd_lab.runs import own_path
from gd_lab.runs.experiment import experiment_on
from gd_lab.runs.landscape import landscape_of
from gd_lab.runs.study import prepare
from gd_lab.settings import Settings

__all__ = ["Output", "show"]


def show(x: Any = None, y: Any = None, *, path: Any = None, **settings: Any) -> Output:
    """Play gradient descent in the cell's output. Make it the cell's last line, or `display` it.

    x is (m,) or (m, k), and y is (m,): lists, arrays or pandas columns. Any setting of the lab may
    follow, such as solver, eta, epochs, start or cost. For lambda, write lambda_ or strength.

    >>> show([1, 2, 3], [2, 4, 7], eta=0.1, epochs=1000)
    ✓ Converged in 1,000 steps: ŷ = −0.6667 + 2.5 x, at the least possible cost.

    `path` plays your own loop instead: its θ at each step, intercept first.

    >>> show([1, 2, 3], [2, 4, 7], path=[[0, 0], [0.5, 1.5], [-0.6, 2.5]])
    Your path ends at ŷ = −0.6 + 2.5 x, 8 % above the least possible cost.

    With a formula, as in show(f="x^2 + 3y^2"), it needs no data. Bad input is a ValueError.
    """
    try:
        return _shown(x, y, path, settings)
    except InputError as error:
        raise ValueError(str(error)) from None  # so that the traceback is short


def _shown(x: Any, y: Any, path: Any, values: dict[str, Any]) -> Output:
    has_arrays = not keywords.are_column_names(x, y)
    settings = keywords.settings_of(values if has_arrays else values | {"x": x, "y": y})
    _check_one_source(settings, has_arrays, path is not None)
    if settings["f"]:
        return output.of_landscape(landscape_of(settings), settings)

    table = ones = None
    if has_arrays:
        from gd_lab.notebook import columns  # pandas takes long to import

        table, ones = columns.table_of(x, y)
        *x_names, y_name = (column.name for column in table.columns)
        settings = settings.changed(data="file", x=tuple(x_names), y=y_name)
    study = prepare(settings, table)
    if path is None:
        return output.of_experiment(experiment_on(study, settings), settings)
    keywords.check_suit_a_path(settings)
    plan = settings.plan_for(study.problem)
    study.check_cost(plan.cost)
    thetas = path_argument.as_array(path, study, intercept_at=ones or 0)
    run = own_path.measured(study, plan, thetas, output.every_step(study, plan))
    return output.of_own_path(run, settings)


def _check_one_source(settings: Settings, has_arrays: bool, has_path: bool) -> None:
    others = [name for name in ("table", "data") if name in settings.given]
    sources = ["x and y"] * has_arrays + others + ["f"] * bool(settings["f"])
    if len(sources) > 1:
        raise InputError(f"Give {sources[0]}, or {sources[1]}, but not both.")
    if settings["data"] == "file":
        raise InputError("Read the file first, as with pandas, and give its columns as x and y.")
    if has_path and settings["f"]:
        raise InputError("A path is drawn over the cost of data: give x and y, and not f.")
    if has_path and not (sources or settings["preset"]):
        raise InputError("A path needs the data that it was fitted to: show(x, y, path=…).")
