import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gd_lab.errors import InputError
from gd_lab.server import gate


def test_what_is_inside_never_adds_up_to_more_than_the_capacity():
    door, inside, totals = gate.Gate(10), [], []

    def work(size):
        with door.entered(size, size, lambda: None):
            inside.append(size)
            totals.append(sum(inside))
            time.sleep(0.002)
            inside.remove(size)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, random.Random(0).choices(range(1, 7), k=100)))
    assert 6 < max(totals) <= 10
    assert (len(totals), door.used) == (100, 0)


def test_the_lowest_rank_goes_first():
    door, order = gate.Gate(1), []

    def work(rank):
        with door.entered(1, rank, lambda: None):
            order.append(rank)

    with ThreadPoolExecutor(4) as pool, door.entered(1, 0, lambda: None):
        for rank in (50, 3, 20, 1):
            pool.submit(work, rank)
        while len(door.waiting) < 4:
            time.sleep(0.01)
    assert order == [1, 3, 20, 50]


def test_too_long_a_wait_is_refused_and_leaves_the_queue(monkeypatch):
    monkeypatch.setattr(gate, "LONGEST_WAIT", 0)
    door = gate.Gate(1)
    with door.entered(5, 0, lambda: None):
        with pytest.raises(InputError, match="busy"), door.entered(1, 0, lambda: None):
            pass
        assert (door.used, door.waiting) == (5, set())
