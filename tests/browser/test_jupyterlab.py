"""The example notebook, in a real JupyterLab."""

import json
import os
import secrets
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, ROOT, free_port, wait_for

OUTPUTS = ".jp-NotebookPanel:not(.lm-mod-hidden) .jp-OutputArea-output"
HEADLINES = ("Converged", "Your path ends at ŷ = ", "minimum")
PATIENCE = 60_000  # ms; a kernel starts slowly beside other tests
# Without these, JupyterLab would call other hosts.
OFFLINE = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


class Lab:
    def __init__(self, page, url, token, folder):
        self.page, self.url, self.token, self.folder = page, url, token, folder
        self.requests, self.errors = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error.stack or ""))

    def open(self, name):
        self.page.goto(f"{self.url}lab/tree/{name}?reset&token={self.token}")
        self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell").first.wait_for()

    def do(self, command, **arguments):
        script = "async ([id, args]) => { await jupyterapp.commands.execute(id, args) }"
        self.page.evaluate(script, [command, arguments])

    def output(self, number):
        """The page inside an output, once it plays."""
        iframe = self.page.locator(f"{OUTPUTS} iframe").nth(number)
        iframe.scroll_into_view_if_needed()
        iframe.content_frame.locator(f"{PLAYER}[data-run] .scatterlayer .trace").first.wait_for(
            state="attached"
        )
        return iframe.content_frame


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    home, folder = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("notebooks")
    shutil.copy(ROOT / "docs/example.ipynb", folder)
    port, token = free_port(), secrets.token_hex()
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = {name: str(home / name) for name in places}
    env |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
    flags = ["--no-browser", "--allow-root", "--expose-app-in-browser", *OFFLINE]
    command = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", f"--port={port}", *flags]
    with subprocess.Popen(command, cwd=folder, env=os.environ | env) as process:
        try:
            wait_for(f"http://127.0.0.1:{port}/api")
            yield f"http://127.0.0.1:{port}/", token, folder
        finally:
            process.terminate()  # so that it stops its kernels


@pytest.fixture(scope="module")
def lab(browser, jupyter):
    """With the example run and saved."""
    # An emulated colour scheme would overrule the one that JupyterLab's theme gives an iframe.
    context = browser.new_context(viewport={"width": 1280, "height": 900}, color_scheme="null")
    context.set_default_timeout(PATIENCE)
    lab = Lab(context.new_page(), *jupyter)
    lab.open("example.ipynb")
    lab.page.get_by_text("| Idle").wait_for()
    lab.do("notebook:run-all-cells")
    lab.do("docmanager:save")
    yield lab
    context.close()
    assert [error for error in lab.errors if "srcdoc" in error or "data:" in error] == []


def test_the_example_plays_in_outputs_that_do_not_clash(lab):
    for number, headline in enumerate(HEADLINES):
        expect(lab.output(number).locator("h1")).to_contain_text(headline)
    sgd = lab.output(0)
    sgd.get_by_role("button", name="Go to the end").click()
    sgd.get_by_role("button", name="Restart").click()
    lab.page.keyboard.press("ArrowRight")
    expect(sgd.locator(PLAYER)).to_have_attribute("data-step", "1")

    own = lab.output(1)
    own.locator(f'{PLAYER}[data-state=finished][data-step="200"]').wait_for()
    expect(sgd.locator(PLAYER)).to_have_attribute("data-step", "1")
    assert lab.page.evaluate("window.Plotly") is None
    assert [url for url in lab.requests if not url.startswith((lab.url, "data:", "blob:"))] == []


def test_an_output_saves_a_picture(lab):
    output = lab.output(2)
    output.locator(".gd-menu summary").first.click()
    with lab.page.expect_download() as download:
        output.get_by_role("button", name="PNG").first.click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_an_output_follows_the_theme(lab):
    for theme, ink in (("Dark", "rgb(255, 255, 255)"), ("Light", "rgb(0, 0, 0)")):
        lab.do("apputils:change-theme", theme=f"JupyterLab {theme}")
        tick = lab.output(1).locator(".xtick text").first
        expect(tick).to_have_css("fill", ink, timeout=PATIENCE)


def test_a_saved_notebook_plays_without_being_run(lab):
    saved = json.loads((lab.folder / "example.ipynb").read_text(encoding="utf-8"))
    outputs = [output for cell in saved["cells"] for output in cell.get("outputs", [])]
    assert [output["output_type"] for output in outputs] == ["execute_result"] * 3
    lab.open("example.ipynb")
    lab.output(0).locator(f'{PLAYER}:not([data-step="0"])').wait_for()


def test_a_notebook_that_is_not_trusted_says_what_to_do(lab):
    saved = json.loads((lab.folder / "example.ipynb").read_text(encoding="utf-8"))
    saved["cells"] = saved["cells"][3:4]  # a changed notebook has no signature
    (lab.folder / "received.ipynb").write_text(json.dumps(saved))
    lab.open("received.ipynb")
    expect(lab.page.locator(OUTPUTS)).to_contain_text("trust the notebook", timeout=PATIENCE)
