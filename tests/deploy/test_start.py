"""What the commands do on a visitor's own machine."""

import math
import os
import subprocess
import sys
import tomllib

import pytest

from benchmarks.harness import ROOT, free_port, wait_for
from gd_lab.files import MAX_BYTES


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
@pytest.mark.parametrize(
    ("flags", "headless", "name"),
    [([], "false", "localhost"), (["--host=127.0.0.1"], "true", "127.0.0.1")],
)
def test_the_address_is_printed_and_opened_unless_headless(flags, headless, name, tmp_path):
    for opener in (tmp_path / "xdg-open", tmp_path / "open"):
        opener.write_text(f'#!/bin/sh\necho "$1" >> "{tmp_path}/opened"\n')
        opener.chmod(0o755)
    (opened := tmp_path / "opened").touch()
    port = free_port()
    command = [sys.executable, "-u", "-m", "gd_lab", f"--port={port}", *flags]
    env = {"PATH": str(tmp_path), "HOME": str(tmp_path), "STREAMLIT_SERVER_HEADLESS": headless}
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            wait_for(f"http://127.0.0.1:{port}/_stcore/health")
        finally:
            server.terminate()
        assert f"URL: http://{name}:{port}\n" in server.stdout.read()
    assert opened.read_text().split() == ([] if headless == "true" else [f"http://{name}:{port}"])


def test_the_lesson_checker_writes_greek_under_a_windows_code_page(tmp_path):
    (tmp_path / "η.toml").write_text("no lesson")
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "GD_LAB_LESSONS": str(tmp_path)}
    command = [sys.executable, "-m", "gd_lab.lessons"]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert "η.toml" in done.stdout.decode()


def test_the_uploader_takes_the_largest_file_that_can_be_read():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    assert config["server"]["maxUploadSize"] == math.ceil(MAX_BYTES / 10**6)
