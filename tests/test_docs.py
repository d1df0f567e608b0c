import re
from pathlib import Path

import pytest

from gd_lab.settings import TABLE
from gd_lab.settings.presets import PRESETS

ROOT = Path(__file__).parents[1]


def test_the_reference_has_a_row_for_every_setting_and_example():
    lines = (ROOT / "docs/settings.md").read_text(encoding="utf-8").splitlines()
    firsts = " ".join(line.split("|")[1] for line in lines if line.startswith("|"))
    assert {*TABLE, *PRESETS} <= set(re.findall("`(.+?)`", firsts))


@pytest.mark.parametrize(
    "doc", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda doc: doc.name
)
def test_links_between_docs_lead_somewhere(doc):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", doc.read_text(encoding="utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []
