import contextlib
import pickle

import numpy as np
import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gd_core import Formula, Plan
from gd_core.landscape.endings import ending, minima
from gd_core.landscape.parsing import MAX_DEPTH, MAX_LENGTH, FormulaError, parse
from gd_core.landscape.tree import FUNCTIONS
from gd_core.landscape.trial import tune_formula
from gd_core.rules import RULES

ROSENBROCK, HIMMELBLAU = "(1-x)^2 + 100(y-x^2)^2", "(x^2+y-11)^2 + (x+y^2-7)^2"


def run_of(text, **settings):
    return tune_formula(Formula(text), Plan(**settings))[1]


@pytest.mark.parametrize(
    "text, plan, end",
    [
        ("x^2", Plan(eta=0.2, epochs=10, start=(10,)), [0.060466176]),
        ("x^2", Plan(eta=1.1, epochs=10, start=(10,)), [61.917364224]),
        ("x*cos(0.15*pi*x)", Plan(eta=2, epochs=10, start=(10,)), [-1.5281659276]),
        ("0.1*x^2 + 2*y^2", Plan(eta=0.4, epochs=20, start=(-5, -2)), [-0.9434666458, -7.31232e-5]),
        (
            "0.1*x^2 + 2*y^2",
            Plan(eta=0.6, epochs=20, start=(-5, -2), rule="momentum", beta=0.5),
            [0.0071878667, 0.0025532748],
        ),
    ],
)
def test_runs_end_where_dive_into_deep_learning_prints(text, plan, end):
    assert tune_formula(Formula(text), plan)[1].theta == pytest.approx(end, abs=1e-10)


@pytest.mark.parametrize(
    "typed, meant",
    [
        ("X² + Y**2", "x^2 + y^2"),
        ("2x", "2*x"),
        ("x cos(x)", "x*cos(x)"),
        ("xy + xsinx", "x*y + x*sin(x)"),
        ("(x+1)(x−1)", "(x+1)*(x-1)"),
        ("-x^2", "-(x^2)"),
        ("2^3^x", "2^(3^x)"),
        ("e^-x²", "e^(-(x^2))"),
        ("sin 2x cos y", "sin(2*x)*cos(y)"),
        ("sin²x", "(sin(x))^2"),
        ("2πx × 1e-3", "2*pi*x*0.001"),
        ("2e - x", "2*e - x"),
        ("|x - |y||", "abs(x - abs(y))"),
        ("2|x|", "2*abs(x)"),
        ("f(x, y) = LN[x] + √y", "log(x) + sqrt(y)"),
        ("1/2x", "(1/2)*x"),
        ("exp(x)", "EXP x"),
    ],
)
def test_a_formula_is_read_as_people_type_it(typed, meant):
    assert parse(typed) == parse(meant)


@pytest.mark.parametrize(
    "text, place, reason",
    [
        ("x^2 +", 5, "missing at the end"),
        ("x + (y", 4, "never closed"),
        ("x + y)", 5, r"“\)” is not expected"),
        ("2 + foo(x)", 4, "“foo” is not known"),
        ("x2", 1, "a sign is missing"),
        ("0,5x", 1, "decimals with a point"),
        ("max(x)", 5, "second argument"),
        ("sin⁻¹x", 3, "power after the argument"),
        ("__import__('os')", 2, "“import” is not known"),
        ("1e999x", 0, "too large"),
        ("9^9^9^9", 0, "no x or y"),
        ("(" * 21 + "x" + ")" * 21, 21, f"limit of {MAX_DEPTH} levels"),
        ("x+" * 10**6, MAX_LENGTH, f"limit of {MAX_LENGTH} characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_pointed_at(text, place, reason):
    with pytest.raises(FormulaError, match=reason) as error:
        Formula(text)
    assert pickle.loads(pickle.dumps(error.value)).place == place


@pytest.mark.parametrize("text", ["x + 9^9^9^9", "sqrt(-1-x^2)"])
def test_a_formula_with_no_value_is_refused(text):
    with pytest.raises(ValueError, match="cannot be computed"):
        run_of(text)


PIECES = [*"xye+-*/^()|,. 0129²⁻π√=İ\0", "**", "1e308", *FUNCTIONS]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8))
@example("x" * MAX_LENGTH)
@example("x/" * (MAX_LENGTH // 2 - 1) + "x")
@example("x^" * MAX_DEPTH + "x")
@example("-" * (MAX_LENGTH - 1) + "x")
def test_any_text_is_run_or_refused(text):
    with contextlib.suppress(ValueError):
        run = run_of(text, eta=0.1, epochs=3)
        assert np.isfinite(run.path).all() and np.isfinite(run.costs).all() and ending(run)


def formulas():
    """Text that both parsers read, with each function kept inside its domain."""
    safe = {"log": "1+({})**2", "sqrt": "1+({})**2", "arcsin": "sin({})/2", "arccos": "sin({})/2"}
    safe |= {"log2": safe["log"], "log10": safe["log"], "sign": "2+sin({})", "abs": "({})-0.01"}
    safe |= {"max": "{},0.3", "min": "y/3,({})+0.01"}
    calls = [f"{name}({safe.get(name, 'sin({})')})" for name in FUNCTIONS]
    pairs = ["({})+({})", "({})-({})", "({})*({})", "({})/(2+sin({}))", "(2+cos({}))**({})"]
    return st.recursive(
        st.sampled_from(["x", "y", "x**3", "-y", "pi", "2.5"]),
        lambda parts: st.builds(str.format, st.sampled_from(calls + pairs), parts, parts),
        max_leaves=5,
    )


@given(formulas())
def test_the_gradient_is_sympys(text):
    x, y = sympy.symbols("x y", real=True)
    names = {"x": x, "y": y, "arcsin": sympy.asin, "arccos": sympy.acos, "arctan": sympy.atan}
    names |= {"log2": lambda u: sympy.log(u, 2), "log10": lambda u: sympy.log(u, 10)}
    text, at = f"{text}+x*y", {x: 0.7, y: -1.3}
    theirs = sympy.sympify(text, locals=names)
    expected = [float(each.subs(at)) for each in (theirs, theirs.diff(x), theirs.diff(y))]
    ours, theta = Formula(text), np.array([0.7, -1.3])
    assert [ours.cost(theta), *ours.gradient(theta)] == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize(
    "text, settings, ended",
    [
        ("x^2", {"start": (10,)}, "minimum"),
        ("x^2", {"start": (10,), "eta": 0.01, "epochs": 10}, "on_its_way"),
        ("x^2", {"start": (10,), "eta": 1, "epochs": 10}, "hopping"),
        ("x^2", {"start": (10,), "eta": 1.1, "epochs": 10}, "diverged"),
        ("x^4", {"start": (10,), "eta": 1, "epochs": 99}, "diverged"),
        ("x^4", {"start": (0,)}, "minimum"),
        ("x^3", {"start": (0,)}, "saddle"),
        ("x^3", {"start": (1,), "eta": 0.1, "epochs": 20_000}, "saddle"),
        ("cos(x)", {"start": (0,)}, "maximum"),
        ("x^2 - y^2", {"start": (1, 0)}, "saddle"),
        ("x^2 - y^2", {"start": (1, 0.01)}, "on_its_way"),
        ("x^2 - 0.0001y^2", {"start": (1, 0)}, "saddle"),
        ("(x-y)^2", {"start": (1, 0)}, "minimum"),
        ("-exp(-x^2)", {"start": (1,), "eta": 9, "epochs": 50}, "plateau"),
        ("-exp(-x^2)", {"start": (1,), "eta": 99, "epochs": 50}, "plateau"),
        ("sqrt(x)", {"start": (1,), "eta": 0.5, "epochs": 50}, "outside_domain"),
        ("x log(x)", {"start": (3,), "eta": 2, "epochs": 50}, "outside_domain"),
        ("x log(x)", {}, "minimum"),
        ("abs(x)", {"start": (1.03,), "eta": 0.1, "epochs": 50}, "hopping"),
        (ROSENBROCK, {"start": (-1.2, 1)}, "on_its_way"),
    ],
)
def test_a_run_is_told_where_it_ended(text, settings, ended):
    run = run_of(text, **settings)
    assert ending(run) == ended
    assert (run.outcome == "converged") == (ended in ("minimum", "saddle", "maximum"))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "text, start, least",
    [
        ("x^2", (10,), 0),
        ("1e6(x-3)^2", (1,), 0),
        ("0.1x^2+2y^2", (-5, -2), 0),
        (HIMMELBLAU, (0, 0), 0),
    ],
)
def test_auto_finds_a_rate_that_gets_to_the_bottom(text, start, least, rule):
    run = run_of(text, start=start, rule=rule)
    assert run.cost - least < 1e-3 * (run.costs[0] - least)


def test_the_minima_in_a_window_are_found_lowest_first():
    wave, window = Formula("x cos(0.15 pi x)"), np.array([[-10.0], [10]])
    run = run_of(wave.text, start=(-3,))
    assert run.theta == pytest.approx([-1.8257], abs=1e-4)
    assert minima(wave, window).ravel() == pytest.approx([7.2694, -1.8257], abs=1e-4)
    assert minima(wave, window / 2).ravel() == pytest.approx([-1.8257], abs=1e-4)
    square = np.array([[-5.0, -5], [5, 5]])
    published = [[-3.779310, -3.283186], [-2.805118, 3.131312], [3, 2], [3.584428, -1.848126]]
    assert np.allclose(sorted(minima(Formula(HIMMELBLAU), square).tolist()), published, atol=1e-5)
    assert not minima(Formula("x^2 - y^2"), square).size
