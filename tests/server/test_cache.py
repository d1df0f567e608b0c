import numpy as np

from gd_lab.server import cache


def test_a_cache_keeps_the_latest_that_fit_in_its_bytes():
    kept, made = cache.Cache(2000), []
    for key in "abacab":
        kept.get(key, lambda key=key: made.append(key) or np.zeros(100))
    assert made == list("abcb")


def test_a_value_larger_than_the_cache_is_returned_and_not_kept():
    kept = cache.Cache(10)
    assert [kept.get("a", lambda n=n: np.full(9, n))[0] for n in (1, 2)] == [1, 2]
