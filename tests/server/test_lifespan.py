import asyncio

import pytest

from gd_lab.server import lifespan, visitor_data


def serve_until(done):
    async def serve():
        async with lifespan.lifespan(None), asyncio.timeout(10):
            while not done():
                await asyncio.sleep(0.01)

    asyncio.run(serve())


def broken(*args):
    raise OSError("it broke")


@pytest.mark.parametrize(
    ("function", "task"),
    [
        ("gd_lab.player.assets.compressed", "_warm_up"),
        ("gd_lab.server.visitor_data.free_departed", "_free_departed"),
    ],
)
def test_a_background_task_that_fails_is_logged_with_its_cause(monkeypatch, caplog, function, task):
    monkeypatch.setattr(lifespan, "FREE_EVERY", 0.01)
    monkeypatch.setattr(function, broken)
    serve_until(lambda: "OSError: it broke" in caplog.text)
    assert f"The background task {task} failed." in caplog.text


def test_visitors_data_is_still_freed_after_a_round_that_failed(monkeypatch):
    rounds = []
    monkeypatch.setattr(lifespan, "FREE_EVERY", 0.01)
    monkeypatch.setattr(visitor_data, "free_departed", lambda *_: rounds.append(1) or broken())
    serve_until(lambda: len(rounds) > 1)
    assert len(rounds) > 1
