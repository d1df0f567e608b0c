import base64
import gzip
import json
import re
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from gd_lab.cli import lab
from gd_lab.export import files
from gd_lab.player import assets
from gd_lab.text import sentences
from gd_lab.text.names import short
from tests.export.runs import HOSTILE_NAMES, experiment, named


class Page(HTMLParser):
    def __init__(self, run):
        super().__init__()
        self.tags, self.texts = [], {}
        self.feed(files(run, "run.html")["run.html"].decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        tag, attributes = self.tags[-1] if self.tags else ("", {})
        key = attributes.get("type", tag)
        self.texts[key] = self.texts.get(key, "") + text


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("", "descend"),
        ("solver=svd", "descend"),
        ("degree=2", "features"),
        ("holdout=0.2", "features"),
    ],
)
def test_the_page_holds_the_verdict_and_the_scene_that_suits_the_model(query, kind):
    run = experiment(query)
    page = Page(run)
    scene = json.loads(page.texts["application/json"])
    assert (scene["kind"], scene["choices"]) == (kind, [])
    assert page.texts["b"].strip() == "".join(sentences.verdict(run))


def test_all_that_the_page_loads_is_inside_it():
    page = Page(experiment())
    modules = json.loads(page.texts["importmap"])["imports"]
    sources = [base64.b64decode(url.split(",")[1]).decode() for url in modules.values()]
    imported = re.findall(r'\bfrom "(.*?)";', "".join([*sources, page.texts["module"]]))
    assert {"player.js", "dom.js"} <= set(imported) <= set(modules)
    links = [tag[name] for _, tag in page.tags for name in ("src", "href") if name in tag]
    assert all(url.startswith("data:") for url in [*links, *modules.values()])


def test_plotly_is_inside_it_compressed():
    packed = base64.b64decode(Page(experiment()).texts["application/gzip"])
    assert gzip.decompress(packed) == assets.contents()[assets.PLOTLY]
    assert len(packed) < 1_500_000


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_name_stays_text(name):
    page = Page(named(name))
    assert page.tags == Page(named("z")).tags
    assert short(name) in page.texts["b"]
    assert "<" not in page.texts["application/json"]


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ("--lines spaced", "labelled by step"),
        ("--surface on", '"type":"surface"'),
        ("--equal on", "scaleanchor"),
        ("--preset sklearn --degree 2 --across 2", '"xaxis":{"title":{"text":"θ₂'),
        ("--degree 2 --up 2", '"yaxis":{"title":{"text":"θ₂'),
    ],
)
def test_the_page_keeps_the_view(tmp_path, flags, shown):
    def scene(flags):
        target = tmp_path / "run.html"
        assert CliRunner().invoke(lab, ["run", *flags, "--export", str(target)]).exit_code == 0
        return re.search(r'id="scene">(.*)</script>', target.read_text(encoding="utf-8"))[1]

    assert shown in scene(flags.split()) and shown not in scene(flags.split()[:-2])
