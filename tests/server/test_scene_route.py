import asyncio
import json
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from starlette.requests import Request

from gd_lab import files
from gd_lab.server import live_scenes, scene_route
from gd_lab.server.cache import MB, RESULTS, Cache
from gd_lab.server.visitor_data import Upload


async def sent(body, address="10.0.0.1"):
    messages = asyncio.Queue()
    messages.put_nowait({"type": "http.request", "body": body})
    scope = {"type": "http", "method": "POST", "headers": [], "client": (address, 1)}
    return await scene_route.scene(Request(scope, messages.get))


def post(view="descend", **fields):
    return asyncio.run(sent(json.dumps({"view": view, **fields}).encode()))


def scene(view="descend", **fields):
    response = post(view, **fields)
    assert response.status_code == 200, response.body
    return json.loads(response.body)


class Owner:
    def __init__(self, secret, content):
        table = files.read(content)
        self.own_data = SimpleNamespace(upload=Upload("mine.csv", {}, table, {}, table))
        self.link_cache = Cache(MB)
        scene_route.VISITORS[secret] = self


@pytest.mark.parametrize("view", ["descend", "compare", "learning_rate", "more_features"])
def test_an_edit_gives_the_scene_of_the_link_that_says_it(view):
    edited = scene(view, query="epochs=20&scale=off", set=[["eta", "0.05"]], passing=True)
    live_scenes.SCENES._held.clear()
    linked = scene(view, query="epochs=20&scale=off&eta=0.05")
    assert edited["id"] == linked["id"] != scene(view, query="epochs=20&scale=off")["id"]
    assert edited["trail"][-1] == linked["trail"][0]


def steps_in(shown):
    return int(shown["readout"][0]["after"].removeprefix(" of ").replace(",", ""))


@pytest.mark.parametrize(
    ("view", "query", "edit"),
    [
        ("descend", "data=exam", ["eta", "0.001"]),
        ("descend", "rule=adam", ["eta", "0.0001"]),
        ("more_features", "data=curve&degree=10&penalty=ridge", ["lambda", "0.1"]),
    ],
)
def test_a_drag_follows_a_slow_run_for_its_first_steps(view, query, edit):
    wanted = live_scenes.Wanted(view, query, [edit], False, None, "")
    whole = json.loads(live_scenes.answer(wanted, None, lambda job, *about: job()))
    RESULTS._held.clear()
    live_scenes.answer(replace(wanted, edits=[]), None, lambda job, *about: job())
    assert steps_in(scene(view, query=query, set=[edit], passing=True)) <= 2000 < steps_in(whole)


def test_a_drag_on_the_straight_line_shows_the_whole_run():
    edit = [["eta", "0.002"]]
    assert steps_in(scene(set=edit, passing=True)) == steps_in(scene(set=edit)) > 2000


def test_a_links_table_is_fitted_and_not_kept_for_others():
    held = live_scenes.SCENES.held_bytes, RESULTS.held_bytes
    fit = scene(query="table=a,b;1,3;2,5;4,9")["panels"][0]["summary"]
    assert fit.startswith("3 rows of b against a")
    assert (live_scenes.SCENES.held_bytes, RESULTS.held_bytes) == held


def test_an_upload_is_shown_only_with_its_visitors_secret():
    owners = [Owner("one", b"a,b\n1,2\n2,3\n3,5"), Owner("two", b"c,d\n1,2\n2,3\n3,5")]
    for secret, columns in (("one", "b against a"), ("two", "d against c")):
        assert columns in scene(query="data=file", secret=secret)["panels"][0]["summary"]
    owners.pop()
    for secret in ("", "guess", "two"):
        response = post(query="data=file", secret=secret)
        assert (response.status_code, response.body) == (400, b"Add your file to go on.")
    assert post(query="data=file", secret="one").headers["cache-control"] == "no-store"


def test_a_drag_pushes_no_run_out_of_the_shared_cache():
    scene(query="data_seed=77")
    held = RESULTS.held_bytes
    for eta in np.linspace(0.01, 0.2, 5):
        scene(query="data_seed=77", set=[["eta", str(eta)]], passing=True)
    assert RESULTS.held_bytes == held


@pytest.mark.parametrize("query", ["rows=999999", "solver=sgd&rule=adam&eta=0.01&epochs=5000"])
def test_a_long_run_is_left_to_the_rerun(query):
    assert post(query=query).status_code == 202


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"view": "nowhere"}, "view must be one of"),
        ({"query": "rows=1000001"}, "rows must be"),
        ({"query": 7}, "the right type"),
        ({"query": "x=\ud800"}, "must be JSON"),
        ({"set": [["eta", "-1"]]}, "eta must be"),
        ({"set": [["eta"]]}, "pairs"),
        ({"set": [["eta", "1"]] * 65}, "at most 64"),
        ({"query": "scale=on", "set": [["start", "1,2,3"]]}, "start must have 2"),
        ({"look": -1}, "look must be"),
        ({"view": "lesson_compare"}, "lesson must name"),
    ],
)
def test_a_bad_request_is_refused_in_a_sentence(fields, said):
    response = post(**fields)
    assert response.status_code == 400
    assert said in response.body.decode()


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"[]", 400), (b" " * 300_000, 413)],
    ids=["cut", "list", "huge"],
)
def test_a_body_that_is_no_request_is_refused(body, status):
    assert asyncio.run(sent(body)).status_code == status


def test_one_visitor_over_the_rate_does_not_stop_another_at_the_same_address(monkeypatch):
    monkeypatch.setattr(scene_route, "PER_VISITOR", 2)
    _owners = [Owner(secret, b"a,b\n1,2\n2,3") for secret in ("fast", "calm")]
    assert 429 in [post(secret="fast").status_code for _ in range(20)]
    assert post(secret="calm").status_code == 200


def test_drags_get_turns_one_after_another_and_are_refused_past_the_last(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    async def crowd():
        turns = scene_route._Turns()
        for _ in range(10_000):
            await turns.wait()

    monkeypatch.setattr(scene_route, "time", SimpleNamespace(monotonic=lambda: 50.0))
    monkeypatch.setattr(scene_route, "asyncio", SimpleNamespace(sleep=sleep))
    with pytest.raises(scene_route._Refused, match="busy"):
        asyncio.run(crowd())
    assert waits[:181] == pytest.approx([turn / 180 for turn in range(181)])
    assert waits[-1] == pytest.approx(2, abs=0.01)


def test_a_drag_gives_way_to_a_rerun_until_it_ends():
    resting = threading.Thread(target=scene_route._give_way, args=(30,))
    with scene_route.ahead_of_drags():
        resting.start()
        time.sleep(0.05)
        assert resting.is_alive()
    resting.join(5)
    assert not resting.is_alive()
