import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gd_lab.runs.thinning import recorded_steps, thinned


@given(st.integers(2, 10**6), st.integers(1, 60), st.integers(2, 900), st.booleans())
def test_thinning_keeps_the_first_few_and_the_last_in_order(count, first, more, geometric):
    kept = thinned(count, first, first + more, geometric)
    assert kept[:first].tolist() == list(range(min(first, count)))
    assert kept[-1] == count - 1
    assert len(kept) <= first + more
    assert np.all(np.diff(kept) > 0)


@given(st.integers(0, 10**5), st.integers(0, 10**5))
def test_a_longer_run_records_the_steps_that_a_shorter_one_passed(last, more):
    assert set(recorded_steps(last)[:-1]) <= set(recorded_steps(last + more))
