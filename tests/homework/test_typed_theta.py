import numpy as np
import pytest

from gd_lab.errors import InputError
from gd_lab.runs.homework.typed_theta import read

THETA = np.array([-3.6303, 1.1664])


@pytest.mark.parametrize(
    "text",
    [
        *(show(each) for show in (str, repr) for each in (THETA, THETA[:, None], THETA[None])),
        str(tuple(THETA)),
        str(list(THETA)),
        repr(THETA.astype(np.float32)),
        "−3.6303, 1.1664",
        "[-3.6303e+00  1.1664E0]",
        "matrix([[-3.6303,  1.1664]])",
        "(array([-3.6303]), array([1.1664]))",
        "tensor([-3.6303,  1.1664], grad_fn=<SubBackward0>)",
        "b = -3.6303; w: +1.1664",
        "theta[0]=-3.6303 θ₁ = 1.1664",
    ],
)
def test_theta_is_read_as_programs_print_it(text):
    typed = read(text)
    assert (typed.values.tolist(), typed.units.tolist()) == (THETA.tolist(), [1e-4, 1e-4])


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        ("1.50 2", [1.504, 2.4], [1.506, 2]),
        ("3.4e+05 .5", [344_000, 0.54], [346_000, 0.5]),
        ("340400 100", [340_412, 100.4], [340_412, 101]),
        ("[0.     0.6533]", [0, 0.65329], [0.06, 0.65329]),
        ("[nan -inf]", [np.inf, np.nan], [1e200, 1]),
        ("[-5.0000e-05  5.5126e-02]", [-5.04e-5, 0.055126], [-5.1e-5, 0.055126]),
        ("[3.0, -2.0]", [3.4, -2.4], [3.6, -2]),
        ("0e999 1", [0.4, 1], [2, 1]),
    ],
)
def test_it_stands_for_all_that_rounds_to_its_digits(text, near, far):
    assert read(text).is_rounding_of(np.array(near), 0)
    assert not read(text).is_rounding_of(np.array(far), 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1.2.3 4", "“1.2.3”"), ("about 3 4", "“about”"), ("[1. ... 4.]", "tolist"), ("- 3", "“-”")],
)
def test_a_refusal_names_what_is_no_number(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
