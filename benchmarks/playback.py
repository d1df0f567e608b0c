"""Frames a second in headless Chromium. Only frames in which the plots changed are counted."""

from collections.abc import Iterator
from itertools import product

from playwright.sync_api import Browser, Page

from benchmarks.harness import PLAYER, chromium, serving
from benchmarks.report import Result
from benchmarks.response import SCREEN, opened

OPENING = 30  # steps, which are paced to be seen one by one
COUNT = """([seconds, opening]) => new Promise((done) => {
  const player = document.querySelector("[data-testid=player]");
  const shapes = () => player.querySelectorAll(".scatterlayer .trace:nth-last-child(-n+4) path");
  const place = (shape) => shape.getAttribute("transform") ?? shape.getAttribute("d");
  const picture = () => Array.from(shapes(), place).join();
  let began = 0, changed = 0, last = "";
  const look = (now) => {
    if (player.dataset.step >= opening) {
      began ||= now;
      if (last !== (last = picture()) && now > began) changed++;
      if (now - began > 1000 * seconds || (opening && player.dataset.state === "finished"))
        return done((1000 * changed) / (now - began));
    }
    requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
})"""
# Sent from inside the page, once a frame, as a real pointer's events are.
SLIDE = """() => {
  const slider = document.querySelector(".gd-bar input");
  const next = () => {
    slider.value = (slider.valueAsNumber + 1) % slider.max;
    slider.dispatchEvent(new Event("input"));
    requestAnimationFrame(next);
  };
  next();
}"""
WANDER = """([panel, x, y]) => {
  const plot = document.querySelectorAll(".gd-plot")[panel];
  const next = (now) => {
    const at = { clientX: x + 50 * Math.sin(now / 700), clientY: y + 40 * Math.sin(now / 430) };
    plot.dispatchEvent(new PointerEvent("pointermove", at));
    requestAnimationFrame(next);
  };
  requestAnimationFrame(next);
}"""
# A stop a frame, to and fro. Each pass nudges the values, so that no cache answers.
SWEEP = """(setting) => {
  const slider = document.querySelector(`input[data-setting=${setting}]`);
  let [by, passes] = [-1, 0];
  addEventListener("gd-setting", ({ detail }) => {
    detail.text = String(detail.text * (1 + passes / 1e4));
  }, { capture: true });
  slider.dispatchEvent(new PointerEvent("pointerdown"));
  const next = () => {
    if (slider.valueAsNumber + by < 0 || slider.valueAsNumber + by > slider.max) {
      by = -by;
      passes++;
    }
    slider.valueAsNumber += by;
    slider.dispatchEvent(new Event("input"));
    requestAnimationFrame(next);
  };
  next();
}"""
# Frames that show a new scene, a second, and the longest wait for one in ms.
SCENES = """(seconds) => new Promise((done) => {
  const { dataset } = document.querySelector("[data-testid=player]");
  const times = [performance.now()];
  let last = dataset.run;
  const look = () => {
    const now = performance.now(), over = now - times[0] > 1000 * seconds;
    if (last !== (last = dataset.run) || over) times.push(now);
    if (!over) return requestAnimationFrame(look);
    const waits = times.slice(1).map((time, i) => time - times[i]);
    done([(1000 * (waits.length - 1)) / (now - times[0]), Math.max(...waits)]);
  };
  look();
})"""
FREEZE = 300  # ms without a new scene
RACE = (
    "pin=solver%3Dsgd%26epochs%3D50&pin=solver%3Dminibatch%26epochs%3D1000"
    "&pin=eta%3D0.01%26epochs%3D5000"
)
RATES = {
    "plain": 1e-3,
    "momentum": 1e-3,
    "nesterov": 5e-4,
    "adagrad": 1,
    "rmsprop": 0.01,
    "adam": 0.1,
}
RULES = "&".join(f"pin=rule%3D{rule}%26eta%3D{eta}" for rule, eta in RATES.items())
PLAYED = [
    ("Descend, 1,000 batch steps", "?preset=batch", 55),
    ("Descend, 5,000 SGD steps", "?preset=sgd", 55),
    ("Descend, mini-batches of 100,000 rows", "?solver=minibatch&rows=100000", 55),
    ("Descend, log loss on exam", "?data=exam", 55),
    ("Descend, absolute error", "?data=outlier&cost=mae", 55),
    ("Descend, lasso", "?penalty=lasso&lambda=0.25", 55),
    ("More features, two classes", "more_features?data=classes", 55),
    ("Compare, three runs of 5,000 steps", f"compare?{RACE}", 45),
    ("More features, houses", "more_features?data=houses", 45),
    ("More features, a curve", "more_features?data=curve&degree=5&holdout=0.3", 45),
    ("Landscapes, six rules racing", f"landscapes?preset=rosenbrock&{RULES}", 55),
    ("presenting at 1920×1080", "?preset=sgd&present=1", 45),
    ("Descend with the 3D surface", "?preset=sgd&surface=on", 30),
]
SLIDERS = {"the η slider": "eta", "the λ slider": "lambda"}
FORMULA = "landscapes?preset=himmelblau&epochs=300"
DRAGGED_ON_OTHER_COSTS = [
    ("the η slider", "exam", "?data=exam"),
    ("a point", "exam", "?data=exam"),
    ("the λ slider", "ridge", "?penalty=ridge"),
    ("the λ slider", "lasso", "?penalty=lasso"),
    ("the λ slider", "exam with ridge", "?data=exam&penalty=ridge"),
    ("the λ slider", "a curve with ridge", "more_features?data=curve&degree=10&penalty=ridge"),
]


def dragged(page: Page, what: str, round_trip: int) -> tuple[float, float]:
    """Scenes a second and the longest wait, with so many ms added to each request."""
    page.wait_for_selector(f"{PLAYER}[data-state=finished]")
    link = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network = page.context.new_cdp_session(page)
    network.send("Network.emulateNetworkConditions", link | {"latency": round_trip})
    if what in SLIDERS:
        page.evaluate(SWEEP, SLIDERS[what])
    else:
        panel = int(what == "the start" and "landscapes" not in page.url)
        box = page.locator(".gd-plot").nth(panel).bounding_box()
        assert box
        # In the middle of the rows, the pointer would take the starting line and not a point.
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * (0.25, 0.5)[panel]
        page.mouse.move(x, y)
        page.mouse.down()
        page.evaluate(WANDER, [panel, x, y])
    rate, wait = page.evaluate(SCENES, 4)
    return rate, wait


def drags(browser: Browser, url: str) -> Iterator[Result]:
    for what in ("the η slider", "a point", "the start"):
        for round_trip, target in ((0, 45), (80, 10)):
            page = opened(browser, url)
            rate, wait = dragged(page, what, round_trip)
            page.context.close()
            name = "the same, with 80 ms of round trip" if round_trip else f"dragging {what}"
            yield Result(name, rate, "scenes/s", target)
            if round_trip:
                yield Result("its longest wait for a scene", wait, "ms", at_most=FREEZE)
    for what, on, path in DRAGGED_ON_OTHER_COSTS:
        page = opened(browser, url + path)
        yield Result(f"dragging {what} on {on}", dragged(page, what, 0)[0], "scenes/s", 30)
        page.context.close()
    for (on, pins, target), what in product(
        [("one run", "", 30), ("six runs", RULES, 15)], ("the η slider", "the start")
    ):
        page = opened(browser, f"{url}{FORMULA}&{pins}")
        rate, _ = dragged(page, what, 0)
        yield Result(f"dragging {what} on a formula, {on}", rate, "scenes/s", target)
        page.context.close()


def measure() -> Iterator[Result]:
    with serving() as server, chromium() as browser:
        for what, path, target in PLAYED:
            size = SCREEN if "present" not in path else SCREEN | {"width": 1920, "height": 1080}
            page = opened(browser, server.url + path, size)
            yield Result(what, page.evaluate(COUNT, [5, OPENING]), "frames/s", target)
            page.context.close()

        page = opened(browser, f"{server.url}learning_rate")
        page.evaluate(SLIDE)
        yield Result("dragging η on Learning rate", page.evaluate(COUNT, [4, 0]), "redraws/s", 45)
        page.context.close()

        yield from drags(browser, server.url)
