"""A server on loopback, a proxy and a browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CADDY = shutil.which("caddy")
# Stay on loopback, leave port 80 alone, and add nothing to this machine's trusted certificates.
CADDY_OPTIONS = "default_bind 127.0.0.1\nauto_https disable_redirects\nskip_install_trust"
PLAYER = "[data-testid=player]"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    url: str  # ends in a slash


@contextmanager
def serving(
    script: str = "app.py", port: int = 0, prefix: str = "", **env: str
) -> Iterator[Server]:
    """`streamlit run`, from the project's folder, so that every script gets the same settings."""
    port = port or free_port()
    flags = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={prefix}"]
    command = [sys.executable, "-m", "streamlit", "run", script, *flags]
    url = f"http://127.0.0.1:{port}/{prefix}{'/' * bool(prefix)}"
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | env, stdout=subprocess.DEVNULL
    ) as process:
        try:
            wait_for(f"{url}_stcore/health")
            yield Server(process, port, url)
        finally:
            process.kill()


@contextmanager
def caddy(config: Path, folder: Path, **env: str) -> Iterator[subprocess.Popen[bytes]]:
    """Caddy keeps its files, and caddy.log, in the folder."""
    command = [str(CADDY), "run", "--config", str(config)]
    env |= {"HOME": str(folder), "LAB_CADDY_OPTIONS": CADDY_OPTIONS}
    with (
        (folder / "caddy.log").open("w") as log,
        subprocess.Popen(command, env=env, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def wait_for(url: str, seconds: float = 90) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError), opener.open(url, timeout=5):
            return
        time.sleep(0.1)
    raise TimeoutError(f"{url} did not answer.")


@contextmanager
def chromium() -> Iterator[Browser]:
    flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
