import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core import Plan
from gd_core.datasets import GENERATED, RECORDED
from gd_core.losses import LOSSES
from gd_core.rules import RULES
from gd_core.sampling import SAMPLINGS
from gd_lab.errors import InputError
from gd_lab.runs.study import prepare
from gd_lab.settings import TABLE, Settings, from_query, parse
from gd_lab.settings.data_names import DataName
from gd_lab.settings.presets import ON_DATA, PRESETS
from gd_lab.settings.value_types import (
    Choice,
    Encoding,
    FormulaText,
    Number,
    Numbers,
    Ranges,
    Switch,
)
from gd_lab.text.numbers import number, vector


def values_of(setting):
    match setting.value_type:
        case Choice(titles):
            one = st.sampled_from(list(titles))
        case DataName():
            one = st.sampled_from(list(setting.value_type.titles))
        case Encoding():
            one = st.sampled_from(["utf-8", "cp1251", "GBK"])
        case Switch():
            one = st.booleans()
        case Number(low, high, whole):
            one = (st.integers if whole else st.floats)(low, high)
        case FormulaText():
            one = st.sampled_from(["x^2 + y", "2X·cos(x) − |y|²"])
        case Ranges():
            one = st.sampled_from([(-1.5, 2.0), (0.0, 1e-9, -3e8, 4.0)])
        case Numbers(_, fewest, most):
            numbers = st.floats(-1e100, 1e100)
            one = st.lists(numbers, min_size=max(fewest, 2), max_size=most).map(tuple)
        case _:
            one = st.text(min_size=1).filter(str.strip)
    return st.lists(one, min_size=1, max_size=3).map(tuple) if setting.most > 1 else one


@given(st.fixed_dictionaries({}, optional={name: values_of(row) for name, row in TABLE.items()}))
def test_any_settings_come_back_from_their_link(values):
    again = from_query(Settings().changed(**values).query)
    if "table" in values:
        values["data"] = "table"
    assert {name: again[name] for name in values} == values


@given(st.sampled_from(list(TABLE)), st.text() | st.floats().map(str))
def test_any_text_gives_a_value_or_a_message_that_names_the_setting(name, text):
    settings, messages = parse({name: [text]})
    if messages:
        assert messages[0].startswith("At character" if name == "f" else f"{name} must be ")
        assert not settings.given
    else:
        assert from_query(settings.query) == settings


def test_the_defaults_are_the_cores():
    assert Settings().plan == Plan()


@pytest.mark.parametrize(
    "name, known",
    [
        ("rule", RULES),
        ("sampling", SAMPLINGS),
        ("cost", LOSSES),
        ("data", [*GENERATED, *RECORDED, "file", "table"]),
    ],
)
def test_the_choices_are_those_that_the_core_has(name, known):
    assert set(TABLE[name].value_type.titles) == set(known)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_holds_only_values_that_could_be_typed(preset):
    typed = from_query(Settings(PRESETS[preset].values).query)
    assert typed.plan == from_query(f"preset={preset}").plan


def test_a_setting_beside_a_preset_wins():
    settings = from_query("preset=sgd&epochs=3&solver=batch")
    assert (settings["epochs"], settings["solver"], settings["t0"]) == (3, "batch", 5)


def test_a_rate_beside_a_preset_replaces_a_schedule_that_would_ignore_it():
    plan = from_query("preset=sgd&eta=0.01").plan
    assert (plan.schedule, plan.eta, plan.t0) == (None, 0.01, None)


def test_auto_beside_a_preset_opens_the_value_again():
    settings = from_query("preset=batch&eta=auto")
    assert settings["eta"] is None and settings.query == "preset=batch&eta=auto"


def test_leaving_a_preset_keeps_its_values():
    settings = from_query("preset=insurance")
    left = settings.without("preset")
    assert (left["preset"], left["data"], left.plan) == (None, "insurance", settings.plan)


def test_a_link_leaves_out_what_goes_without_saying():
    assert from_query("seed=42&solver=sgd&rows=100&utm_source=mail").query == "solver=sgd"


def test_a_bad_value_is_told_its_range_and_the_others_stay():
    settings, messages = parse({"rows": ["1.5"], "solver": ["sgd"]})
    assert messages == ["rows must be a whole number from 2 to 1,000,000, not “1.5”."]
    assert settings.given == {"solver": "sgd"}


def test_fifty_features_can_be_chosen_and_no_more():
    assert len(from_query("&".join(["x=a"] * 50))["x"]) == 50
    with pytest.raises(InputError, match="at most 50 times"):
        from_query("&".join(["x=a"] * 51))


@given(st.floats(-1e99, 1e99, allow_subnormal=False), st.integers(3, 6))
def test_a_printed_number_is_read_back_unless_its_comma_could_be_a_decimal_one(value, digits):
    box, text = Number(-1e100, 1e100), number(value, digits)
    if box.is_ambiguous(text):
        assert 999 < abs(value) < 1e6
        text = text.replace(",", "")  # as a box on the page does, saying so
    assert box.parse(text) == pytest.approx(value, rel=10 ** (1 - digits), abs=0)


@given(st.integers(0, 2**32 - 1))
def test_a_printed_count_is_read_back(count):
    assert TABLE["seed"].parse([f"{count:,}"]) == count


@given(st.lists(st.floats(-1e99, 1e99, allow_subnormal=False), min_size=2, max_size=9))
def test_a_printed_vector_is_read_back(values):
    read = TABLE["start"].parse([vector(np.array(values))])
    assert read == pytest.approx(values, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    "query", ["eta=0,001", "eta=1,250", "eta=1,5", "epochs=1,00", "t1=1.000,5", "start=(1,5, 2,5)"]
)
def test_what_may_be_a_decimal_comma_is_refused(query):
    with pytest.raises(InputError, match="must be"):
        from_query(query)


def test_every_comma_in_a_start_ends_a_number():
    assert from_query("start=1,000")["start"] == (1, 0)


@pytest.mark.parametrize("preset", ON_DATA)
@pytest.mark.parametrize("given", ["degree=2", "data=houses", "data=line&rows=200000&solver=sgd"])
def test_a_presets_values_give_way_to_what_was_given(preset, given):
    settings = from_query(f"preset={preset}&{given}")
    problem = prepare(settings.without("x") if given == "degree=2" else settings).problem
    plan = settings.plan_for(problem)
    assert plan.origin(problem).shape == (problem.d,)
    assert (plan.epochs or 0) <= plan.most_epochs(problem)


def test_scikit_learn_starts_at_zero_in_any_model_and_a_given_start_is_kept():
    problem = prepare(from_query("degree=2")).problem
    assert from_query("preset=sklearn").plan_for(problem).start == (0, 0, 0)
    assert from_query("preset=sklearn&start=1,2").plan_for(problem).start == (1, 2)
