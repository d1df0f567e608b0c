"""The wheel, installed and served away from the checkout, and the pinned requirements."""

import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.harness import PLAYER, ROOT, free_port, wait_for

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The project alone, by way of its source distribution. Its dependencies are this Python's."""
    dist, target = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("installed")
    build = ["build", "--no-isolation", "--outdir", dist, ROOT]
    subprocess.run([sys.executable, "-m", *build], check=True)
    install = ["pip", "install", "--no-index", "--no-deps", "--target", target, *dist.glob("*.whl")]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return target


@pytest.fixture(scope="module")
def address(installed, tmp_path_factory):
    port = free_port()
    command = [sys.executable, installed / "bin/gd-lab", "--port", str(port)]
    env = os.environ | {"PYTHONPATH": str(installed), "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, cwd=tmp_path_factory.mktemp("elsewhere"), env=env) as server:
        try:
            wait_for(f"http://127.0.0.1:{port}/_stcore/health")
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


@pytest.mark.parametrize(
    ("source", "place"),
    [("gd_core", "gd_core"), ("gd_lab", "gd_lab"), ("pages", "gd_lab/site/pages")],
)
def test_the_wheel_holds_every_file(installed, source, place):
    assert files_in(ROOT / source) - files_in(installed / place) == set()


def test_the_installed_command_plays_a_long_run_in_its_theme(address, visit):
    tab = visit(address + "?solver=sgd&rule=adam&epochs=2000")  # long enough to need a subprocess
    assert tab.attribute("steps") == "200000"
    tab.page.wait_for_selector(f'{PLAYER}:not([data-step="0"])')
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))["theme"]
    size = tab.page.evaluate("getComputedStyle(document.documentElement).fontSize")
    assert size == f"{theme['baseFontSize']}px" != "16px"


def test_the_images_health_check_asks_the_port_it_is_given(address):
    def check(port):
        command, env = [sys.executable, ROOT / "deploy/health.py"], os.environ | {"PORT": port}
        return subprocess.run(command, env=env, capture_output=True).returncode

    assert check(address.rpartition(":")[2].strip("/")) == 0
    assert check(str(free_port())) == 1


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("requirements.txt", PROJECT["project"]["dependencies"]),
        ("requirements-dev.txt", PROJECT["dependency-groups"]["dev"]),
    ],
    ids=["app", "dev"],
)
def test_the_pins_agree_with_pyproject(file, wanted):
    lines = (ROOT / file).read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert [pin for pin in pins if not str(pin.specifier).startswith("==")] == []
    for need in map(Requirement, wanted):
        name = canonicalize_name(need.name)
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == name]
        assert versions and all(map(need.specifier.contains, versions)), f"{need}: run `make pins`"
