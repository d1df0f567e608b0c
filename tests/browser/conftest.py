import os

import pytest

from benchmarks.harness import CHROMIUM, PLAYER, chromium, serving


class Tab:
    """A visitor's page, with the few things that every test does to it."""

    def __init__(self, page):
        self.page, self.player, self.errors, self.requests = page, page.locator(PLAYER), [], []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.requests.append(request.url))

    def attribute(self, name):
        return self.player.get_attribute(f"data-{name}")

    @property
    def step(self):
        return int(self.attribute("step"))

    def until(self, name, value):
        self.page.wait_for_selector(f'{PLAYER}[data-{name}="{value}"]')

    def ready(self):
        # The app plays before Streamlit has started, and then moves the player into its page.
        self.page.wait_for_selector(f":is([data-testid=stMain], #stage) {PLAYER}[data-run]")
        busy = "[data-test-script-state]:not([data-test-script-state=notRunning])"
        self.page.wait_for_selector(busy, state="detached")
        return self

    def redrawn(self, act):
        """Do something, and wait for the new run that it brings."""
        old = self.attribute("run")
        act()
        self.page.wait_for_selector(f'{PLAYER}[data-run]:not([data-run="{old}"])')
        self.ready()

    def box(self, key):
        return self.page.locator(f".st-key-{key} input[type=text]")

    def type(self, key, text):
        box = self.box(key)
        box.fill(text)
        box.press("Enter")
        box.blur()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose_tool(self, panel, name):
        self.page.locator(".gd-menu summary").nth(panel).click()
        self.press(name)

    def pick(self, name):
        self.page.get_by_role("radio", name=name, exact=True).click()

    def says(self, text):
        self.page.get_by_text(text).first.wait_for()

    def has_in_url(self, text):
        self.page.wait_for_function("text => location.href.includes(text)", arg=text)

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator("[data-testid=stMain] input[type=file]").set_input_files(file)

    def pixel(self, panel, x, y):
        """Where a point of a panel's axes is on the screen."""
        script = """([panel, x, y]) => {
          const plot = document.querySelectorAll(".gd-plot")[panel];
          const box = plot.getBoundingClientRect();
          const { xaxis, yaxis } = plot._fullLayout;
          return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)];
        }"""
        return self.page.evaluate(script, [panel, x, y])


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


# Playwright allows one instance a thread, so it does not outlive this folder's tests.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_tab(browser, server):
    tabs = []

    def opened(path="", size=(1280, 720), ready=True, **options):
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        context.set_default_timeout(12_000)
        tabs.append(tab := Tab(context.new_page()))
        tab.page.goto(path if "://" in path else server.url + path)
        return tab.ready() if ready else tab

    yield opened
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []
