"""Real published files. They are not part of the project: GD_LAB_CORPUS lists their folders."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from gd_lab.files import default_columns, read, select

FOLDERS = [Path(each) for each in os.environ.get("GD_LAB_CORPUS", "").split(os.pathsep) if each]
ENTRIES = [
    entry | {"path": folder / entry["file"]}
    for folder in FOLDERS
    for entry in json.loads((folder / "expected.json").read_bytes())
]

pytestmark = pytest.mark.skipif(not FOLDERS, reason="GD_LAB_CORPUS is not set")


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=[entry["file"] for entry in entries])


def table_of(entry):
    data = entry["path"].read_bytes()
    return read(data, entry.get("sheet"), entry.get("encoding"), entry.get("turn") == "on")


def least_squares(chosen):
    mean, spread = chosen.x.mean(axis=0), chosen.x.std(axis=0)
    slopes = np.linalg.lstsq((chosen.x - mean) / spread, chosen.y - chosen.y.mean())[0] / spread
    return [chosen.y.mean() - mean @ slopes, *slopes]


@each(ENTRIES)
def test_a_real_file_gives_its_known_line(entry):
    chosen = select(table_of(entry), [str(entry["x"])], str(entry["y"]))
    assert len(chosen.y) == entry["rows_used"]
    assert chosen.y.var() == pytest.approx(entry["var_y"], rel=1e-12)
    assert least_squares(chosen) == pytest.approx([entry["intercept"], entry["slope"]], rel=1e-9)


@each([entry for entry in ENTRIES if "multi" in entry])
def test_a_real_file_gives_its_known_fit_on_several_columns(entry):
    multi = entry["multi"]
    table = table_of(entry)
    chosen = select(table, [str(name) for name in multi["x"]], str(multi["y"]))
    assert len(chosen.y) == multi["rows_used"]
    assert least_squares(chosen) == pytest.approx(multi["theta"], rel=1e-8)


@each(ENTRIES)
def test_a_real_file_can_be_fitted_with_no_choices_made(entry):
    table = table_of(entry)
    chosen = select(table)
    assert (*chosen.x_names, chosen.y_name) == default_columns(table)
    assert len(chosen.y) > table.rows / 2


@each([entry for entry in ENTRIES if entry["file"] == "penguins.csv"])
def test_species_is_an_x_for_the_penguins(entry):
    chosen = select(table_of(entry), ["flipper_length_mm", "species"], "body_mass_g")
    assert len(chosen.y) == 342
    theta = [-4031.47689, 40.7054008, -206.510120, 266.809603]
    assert least_squares(chosen) == pytest.approx(theta, rel=1e-8)
