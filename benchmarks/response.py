"""How soon the page answers in Chromium, beside the floor and frames."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, ViewportSize

from benchmarks.harness import PLAYER, ROOT, caddy, chromium, free_port, serving, wait_for
from benchmarks.passengers import passengers
from benchmarks.report import Result

SCREEN: ViewportSize = {"width": 1280, "height": 720}
# From an event, such as a key press, to the frame after the one in which the new run was drawn.
STOPWATCH = """(event) => {
  const drawn = () => document.querySelector("[data-testid=player]")?.dataset.run
    ?? document.querySelector(".gtitle")?.textContent;
  const old = drawn();
  window.took = new Promise((done) => addEventListener(event, ({ timeStamp }) => {
    const look = () => (drawn() ?? old) === old
      ? requestAnimationFrame(look)
      : setTimeout(() => done(performance.now() - timeStamp));
    look();
  }, { once: true, capture: true }));
}"""
FIRST_MOVE = """window.moved = new Promise((done) => {
  const look = () => document.querySelector("[data-testid=player]")?.dataset.step > 0
    ? done(performance.now())
    : requestAnimationFrame(look);
  look();
})"""


def change(page: Page, eta: float | None) -> float:
    """Milliseconds from Enter in the η box to the picture, while it plays. None is auto."""
    return typed(page, "eta", f"{eta:.6g}" if eta else "")


def typed(page: Page, setting: str, text: str) -> float:
    box = page.locator(f".st-key-{setting} input[type=text]")
    box.fill(text)
    page.wait_for_timeout(200)
    page.evaluate(STOPWATCH, "keydown")
    box.press("Enter")
    took: float = page.evaluate("window.took")
    page.wait_for_timeout(300)
    return took


def slider_steps(page: Page, floor: Page) -> tuple[float, float]:
    """Milliseconds from an arrow key on the η slider to the picture, and for the floor's change."""
    ours, least = [], []
    for step in range(15):  # always onward, so that no scene comes from a cache
        page.locator("input[data-setting=eta]").focus()
        page.evaluate(STOPWATCH, "keydown")
        page.keyboard.press("ArrowLeft")
        ours.append(page.evaluate("window.took"))
        page.wait_for_timeout(300)
        finish(page)
        least.append(change(floor, 0.01 + step / 100))
    return median(ours), median(least)


def changes(*pages: Page, rounds: int = 5) -> list[float]:
    """The pages take turns, three changes at a time, and each is still while another is timed."""
    times: list[list[float]] = [[] for _ in pages]
    for etas in np.random.default_rng().uniform(0.02, 0.3, (rounds, 3)):
        for page, record in zip(pages, times, strict=True):
            record += [change(page, eta) for eta in etas]
            finish(page)
    return [median(record) for record in times]


def finish(page: Page) -> None:
    """End the run without pausing it, so that the next one plays."""
    if page.locator(".gd-player").count():
        page.get_by_label("Speed").select_option("4")
        page.wait_for_selector(f"{PLAYER}[data-state=finished]")
        page.get_by_label("Speed").select_option("1")


def opened(browser: Browser, url: str, size: ViewportSize = SCREEN) -> Page:
    page = browser.new_page(viewport=size)
    page.goto(url)
    page.wait_for_selector(f"[data-testid=stMain] {PLAYER}[data-run], .gtitle")
    return page


def cold_loads(browser: Browser, *urls: str, mbit: float = 0) -> list[float]:
    """Milliseconds to the first moving picture, with nothing in the browser's cache."""
    times: list[list[float]] = [[] for _ in urls]
    for _ in range(5):
        for url, record in zip(urls, times, strict=True):
            page = browser.new_page(viewport=SCREEN)
            if mbit:
                speed = dict.fromkeys(("downloadThroughput", "uploadThroughput"), mbit * 125_000)
                link = {"offline": False, "latency": 20, **speed}
                page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", link)
            page.add_init_script(FIRST_MOVE)
            page.goto(url, wait_until="commit")
            record.append(page.evaluate("window.moved"))
            page.context.close()
    return [median(record) for record in times]


@contextmanager
def proxied(url: str) -> Iterator[str]:
    """The address of a server behind deploy/Caddyfile."""
    site = f"http://127.0.0.1:{free_port()}"
    env = {"LAB_SITE": site, "LAB_REPLICAS": urlsplit(url).netloc}
    with TemporaryDirectory() as folder, caddy(ROOT / "deploy/Caddyfile", Path(folder), **env):
        wait_for(f"{site}/_stcore/health")
        yield site


def bytes_sent(browser: Browser, url: str) -> int:
    """Over the websocket, for one change."""
    page, sizes = browser.new_page(viewport=SCREEN), []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda data: sizes.append(len(data))))
    page.goto(url)
    page.wait_for_selector(f"[data-testid=stMain] {PLAYER}[data-run]")
    page.wait_for_timeout(500)
    sizes.clear()
    change(page, 0.0123)
    page.context.close()
    return sum(sizes)


def with_file(browser: Browser, url: str, rows: int) -> Page:
    page, text = browser.new_page(viewport=SCREEN), io.BytesIO()
    x, noise = np.random.default_rng(rows).random((2, rows))
    np.savetxt(text, np.column_stack([x, x + noise]), "%.6f", ",", header="x,y", comments="")
    page.goto(f"{url}?data=file&epochs=1000")
    page.locator("[data-testid=stMain] input[type=file]").set_input_files(
        {"name": "data.csv", "mimeType": "text/csv", "buffer": text.getvalue()}
    )
    page.wait_for_selector(f"{PLAYER}[data-run]")
    finish(page)
    return page


def course_files(browser: Browser, url: str, suffix: str) -> tuple[float, float]:
    """Milliseconds from picking a file of 200 rows to its picture, and for a change of η."""
    data, descend = opened(browser, f"{url}your_data"), opened(browser, f"{url}?preset=batch")
    finish(descend)
    uploads, others = [], []
    for seed in range(9):
        content, values = io.BytesIO(), np.random.default_rng(seed).random((200, 5))
        frame = pd.DataFrame(values.round(3), columns=list("abcde"))
        (frame.to_csv if suffix == "csv" else frame.to_excel)(content, index=False)
        data.evaluate(STOPWATCH, "change")
        data.locator("input[type=file]").set_input_files(
            {"name": f"course.{suffix}", "mimeType": "", "buffer": content.getvalue()}
        )
        uploads.append(data.evaluate("window.took"))
        data.wait_for_timeout(700)
        others.append(change(descend, 0.02 + seed / 50))
        finish(descend)
    for page in (data, descend):
        page.context.close()
    return median(uploads), median(others)


def auto_on_two_classes(browser: Browser, url: str, rows: int, upload: bool) -> tuple[float, float]:
    """Milliseconds to auto's picture, and for a straight line's change.

    It is timed from picking the file, or else from emptying the η box once the file is there.
    """
    descend, uploads, others = opened(browser, f"{url}?preset=batch"), [], []
    for fewer in range(5):  # a new table each time, so that no cache has its optimum
        finish(descend)
        data, text = passengers(rows - fewer), io.BytesIO()
        table = np.column_stack([data.x[:, 0], data.y])
        np.savetxt(text, table, "%.6g", ",", header="fare,survived", comments="")
        page = browser.new_page(viewport=SCREEN)
        page.goto(f"{url}?data=file" + "&eta=1" * (not upload))
        picker = page.locator("[data-testid=stMain] input[type=file]")
        picker.wait_for(state="attached")
        page.evaluate(STOPWATCH, "change")
        picker.set_input_files({"name": "data.csv", "mimeType": "", "buffer": text.getvalue()})
        took = page.evaluate("window.took")
        uploads.append(took if upload else change(page, None))
        page.context.close()
        others.append(change(descend, np.random.default_rng().uniform(0.02, 0.3)))
    descend.context.close()
    return median(uploads), median(others)


def new_formulas(browser: Browser, url: str) -> tuple[float, float]:
    """Milliseconds from Enter to a new formula's picture, and for a straight line's change."""
    pages = [opened(browser, url + path) for path in ("landscapes", "?preset=batch")]
    formulas, others = [], []
    for a, b in np.random.default_rng().uniform(1, 3, (9, 2)):
        finish(pages[1])
        formulas.append(typed(pages[0], "f", f"sin({a:.3f}x) + cos(y) + (x^2 + {b:.3f}y^2)/20"))
        finish(pages[0])
        others.append(change(pages[1], a / 10))
    for page in pages:
        page.context.close()
    return median(formulas), median(others)


def measure() -> Iterator[Result]:
    with ExitStack() as stack:
        scripts = ("app.py", "benchmarks/floor.py", "benchmarks/frames.py")
        lab, floor, frames = (stack.enter_context(serving(script)).url for script in scripts)
        browser = stack.enter_context(chromium())

        pages = [opened(browser, url) for url in (f"{lab}?preset=batch", floor, frames)]
        finish(pages[0])
        ours, least, usual = changes(*pages)
        detail = f"{ours:.0f} ms; floor {least:.0f} ms; frames {usual:.0f} ms"
        yield Result("η typed, to the new run drawn", ours / least, "× floor", None, 2, detail)
        yield Result("the same", usual / ours, "× faster than frames", 5)
        ours, least = slider_steps(pages[0], pages[1])
        detail = f"{ours:.0f} ms; floor {least:.0f} ms"
        yield Result("a step of the η slider, likewise", ours / least, "× floor", None, 1, detail)
        for page in pages:
            page.context.close()

        ours, least = cold_loads(browser, lab, floor)
        detail = f"{ours:.0f} ms; floor {least:.0f} ms"
        yield Result("cold load, to a moving picture", ours / least, "× floor", None, 1.6, detail)

        with proxied(lab) as first, proxied(floor) as second:
            ours, least = cold_loads(browser, first, second, mbit=10)
        detail = f"{ours:.0f} ms; floor {least:.0f} ms"
        yield Result("the same, by Caddy at 10 Mbit/s", ours / least, "× floor", None, 1.6, detail)

        for what, path in {
            "1,000 batch steps": "?preset=batch",
            "2,000,000 SGD steps": "?solver=sgd&eta=0.01&epochs=20000",
            "mini-batches of a million rows": "?solver=minibatch&eta=0.01&rows=1000000&epochs=9",
            "Compare": "compare?eta=0.01&epochs=5000",
            "Learning rate": "learning_rate?eta=0.1&horizon=1000",
            "More features": "more_features?data=curve&degree=10&holdout=0.3&eta=0.1&epochs=100000",
            "Landscapes": "landscapes?f=sin(5x)cos(5y)&window=-9,9,-9,9&epochs=200000&field=on",
        }.items():
            sent = bytes_sent(browser, lab + path) / 1000
            yield Result(f"sent for one change: {what}", sent, "kB", at_most=300)

        ours, usual = new_formulas(browser, lab)
        detail = f"{ours:.0f} ms; a straight line's change {usual:.0f} ms"
        yield Result("a new formula drawn", ours / usual, "×", None, 3, detail)

        for suffix in ("csv", "xlsx"):
            ours, usual = course_files(browser, lab, suffix)
            detail = f"{ours:.0f} ms; a change of η {usual:.0f} ms"
            yield Result(f"a course file drawn: {suffix}", ours / usual, "×", None, 3, detail)

        for (rows, target), upload in product(((891, 3), (100_000, 20)), (True, False)):
            ours, usual = auto_on_two_classes(browser, lab, rows, upload)
            what = f"auto on {rows:,} rows of two classes" + ", from the upload" * upload
            detail = f"{ours:.0f} ms; a straight line's change {usual:.0f} ms"
            yield Result(what, ours / usual, "×", None, target, detail)

        large, small = changes(*(with_file(browser, lab, rows) for rows in (10**6, 100)), rounds=3)
        detail = f"{large:.0f} ms; {small:.0f} ms with 100"
        yield Result("η changed, with a million rows uploaded", large / small, "×", None, 2, detail)
