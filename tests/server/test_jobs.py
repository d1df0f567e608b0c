import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import psutil
import pytest

from gd_lab.errors import InputError
from gd_lab.runs.experiment import record
from gd_lab.runs.study import prepare
from gd_lab.server import jobs
from gd_lab.settings import from_query


def job(query):
    settings = from_query(query)
    return partial(record, prepare(settings).problem, settings.plan, False)


def test_a_short_job_stays_in_this_process():
    assert jobs.run_here_if_quick(os.getpid, lambda share: None) == os.getpid()
    assert jobs.run_in_subprocess(os.getpid) != os.getpid()


def test_a_long_job_moves_out_reports_progress_and_gives_the_same_run():
    long, shares = job("solver=sgd&rule=adam&eta=0.01&epochs=2000"), []
    assert (jobs.run_here_if_quick(long, shares.append).path == long().path).all()
    assert any(0 < share < 1 for share in shares)


def test_a_refusal_in_the_subprocess_keeps_its_words():
    with pytest.raises(InputError, match="limited to"):
        jobs.run_in_subprocess(job("solver=sgd&epochs=2000000"))


def test_a_watcher_that_raises_ends_the_process():
    def superseded(share):
        raise KeyboardInterrupt

    jobs.close_idle_workers()
    before = psutil.Process().children()
    with pytest.raises(KeyboardInterrupt):
        jobs.run_in_subprocess(partial(time.sleep, 600), superseded)
    assert psutil.Process().children() == before


def test_a_job_is_stopped_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(jobs, "LONGEST_JOB", 0.2)
    with pytest.raises(InputError, match="stopped at the limit"):
        jobs.run_in_subprocess(partial(time.sleep, 600))


def test_a_subprocess_that_dies_gives_a_message():
    with pytest.raises(InputError, match="could not finish"):
        jobs.run_in_subprocess(partial(os._exit, 9))


@contextmanager
def every_worker_taken(long):
    """By jobs that would take ten minutes."""
    over, queue = [], jobs._queue(long)

    def watch(share):
        if over:
            raise KeyboardInterrupt

    with ThreadPoolExecutor(queue.capacity) as pool:
        for _ in range(queue.capacity):
            pool.submit(jobs.run_in_subprocess, partial(time.sleep, 600), watch, 0, long)
        while queue.used < queue.capacity:
            time.sleep(0.01)
        try:
            yield
        finally:
            over.append(True)


def test_a_short_job_does_not_wait_for_long_ones():
    with every_worker_taken(long=True):
        assert jobs.run_in_subprocess(partial(abs, -3)) == 3
        assert jobs._queue(True).used == jobs._queue(True).capacity


def test_jobs_that_were_wrongly_taken_for_short_make_way(monkeypatch):
    monkeypatch.setattr(jobs, "SHORT", 0.2)
    with every_worker_taken(long=False):
        assert jobs.run_in_subprocess(partial(abs, -3)) == 3


def test_short_jobs_share_a_worker_and_one_that_died_is_replaced():
    first = jobs.run_in_subprocess(os.getpid)
    assert jobs.run_in_subprocess(os.getpid) == first
    jobs._idle[0].process.kill()
    jobs._idle[0].process.wait()
    assert jobs.run_in_subprocess(os.getpid) != first
