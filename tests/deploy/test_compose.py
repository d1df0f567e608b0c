"""deploy/compose.yaml against docs/hosting.md."""

import re

from benchmarks.harness import ROOT


def test_compose_reads_every_variable_that_the_docs_name():
    docs = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    compose = (ROOT / "deploy/compose.yaml").read_text(encoding="utf-8")
    named = set(re.findall(r"\b(?:GD_LAB|LAB|STREAMLIT|FORWARDED)_[A-Z_]+", docs))
    set_by_compose = {"LAB_REPLICAS", "STREAMLIT_SERVER_BASE_URL_PATH"}
    assert named - set(re.findall(r"\$\{(\w+)", compose)) == set_by_compose
