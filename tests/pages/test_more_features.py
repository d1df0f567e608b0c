import io

import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler


def terms(shown):
    return [row[0] for row in shown.tables if row[0].startswith("θ")]


def test_the_bare_address_opens_on_several_columns_and_leaves_descend_as_it_was(page):
    shown = page().go("more_features")
    assert (len(terms(shown)), shown.url) == (5, {})
    assert len(terms(shown.run())) == 5
    assert "ŷ = 3.812 + 3.239 x" in shown.go("descend").text
    assert shown.url == {}


@pytest.mark.parametrize("query", ["data=line", "eta=0.1", "preset=sgd", "degree=1"])
def test_a_link_with_settings_keeps_the_line(page, query):
    assert terms(page(query, "more_features").run()) == ["θ₀ intercept", "θ₁ x"]


def test_a_change_to_the_opening_puts_its_data_in_the_link(page):
    shown = page(name="more_features").type("holdout", "0.2")
    assert shown.url == {"data": "houses", "holdout": "0.2"}


def test_the_line_can_be_chosen_and_the_link_says_so(page):
    shown = page(name="more_features").choose("data", "line").run()
    assert (len(terms(shown)), shown.url) == (2, {"data": "line"})
    assert shown.go("descend").url == {"data": "line"}


BIRDS = b"""tag,wing,species,sex,mass
a,181,Adelie,male,3750
b,186,Adelie,female,3800
c,195,Gentoo,female,4950
d,213,Gentoo,male,5450
e,190,Chinstrap,female,3650
f,201,Chinstrap,male,3925
g,184,Adelie,female,3475
h,220,Gentoo,male,5700
i,183,Adelie,male,3900
j,199,Chinstrap,male,4000
k,210,Gentoo,female,4800
l,188,Adelie,female,3500
m,193,Chinstrap,female,3550
"""


def birds(page, query, name="more_features"):
    return page(f"table={BIRDS.decode().strip().replace(chr(10), ';')}&y=mass&{query}", name)


def number(cell):
    return float(cell.replace("−", "-").replace(",", ""))


def test_a_typed_row_is_predicted_as_by_scikit_learn_and_kept_in_the_link(page):
    frame = pd.read_csv(io.BytesIO(BIRDS))
    x = pd.get_dummies(frame[["wing", "species"]], drop_first=True).to_numpy(float)
    model = LinearRegression().fit(x, frame["mass"])
    shown = birds(page, "x=wing&x=species")
    assert number(shown.tables[-1][2]) == pytest.approx(model.predict(x[:1])[0], rel=1e-4)
    shown.choose("at-1", "Gentoo").type("at", "200")
    assert shown.url["at"] == ["200", "Gentoo"]
    assert number(shown.tables[-1][2]) == pytest.approx(model.predict([[200, 0, 1]])[0], rel=1e-4)
    assert "at" not in shown.type("at", "").choose("at-1", None).url

    scaled = LinearRegression().fit(StandardScaler().fit_transform(x), frame["mass"])
    standardised = [number(row[4]) for row in shown.tables if row[0].startswith("θ")]
    assert standardised == pytest.approx([scaled.intercept_, *scaled.coef_], rel=1e-4)


def test_the_picker_says_why_a_column_cannot_be_x_and_keeps_the_fit(page):
    shown = birds(page, "x=wing")
    options = shown.app.multiselect("x").options
    assert options[:3] == ["wing", "species", "sex"]
    assert options[3].startswith("Cannot be x: “tag” holds more than 12")
    assert "“tag”" in shown.choose("x", ["wing", "tag"]).error
    assert terms(shown) == ["θ₀ intercept", "θ₁ wing"]


def test_two_values_make_a_straight_line_through_their_means(page):
    shown = birds(page, "x=sex", "descend")
    means = pd.read_csv(io.BytesIO(BIRDS)).groupby("sex")["mass"].mean().to_dict()
    assert {row[0]: number(row[2]) for row in shown.tables[-2:]} == pytest.approx(means, rel=1e-4)
    assert shown.scene["panels"][0]["layout"]["xaxis"]["ticktext"] == ["female", "male"]


@pytest.mark.parametrize(
    ("query", "name", "cause"),
    [
        ("x=species", "descend", "More features"),
        ("x=species", "compare", "More features"),
        ("x=species", "learning_rate", "More features"),
        ("x=sex&degree=2", "more_features", "degree"),
        ("x=sex&point=0,0.5,1", "descend", "point"),
    ],
)
def test_where_a_category_cannot_work_the_page_says_why(page, query, name, cause):
    assert cause in birds(page, query, name).error


def test_the_powers_of_a_long_name_are_whole_and_differ(page):
    name = "distance from the door to the nearest station"
    shown = page(f"table={name},y;1,2;2,3;3,9;4,8;5,20&degree=3&across=2&up=3", "more_features")
    assert terms(shown)[1:] == [f"θ₁ {name}", f"θ₂ {name}²", f"θ₃ {name}³"]
    assert f"{name}²" in shown.text
    assert f"{name}³" in shown.scene["panels"][1]["layout"]["yaxis"]["title"]["text"]


@pytest.mark.parametrize(
    ("cells", "typed", "written", "y"),
    [
        ("1,5 2,5 3,5", "12,5", "12,5", 12),
        ("28/12/2024 29/12/2024 30/12/2024", "31/12/2024", "31/12/2024", 4),
        ("28/12/2024 29/12/2024 30/12/2024", "2024-12-31", "31/12/2024", 4),
        ("0:05:00 0:10:00 0:15:00", "0:25:00", "0:25:00", 5),
    ],
)
def test_predict_at_takes_and_shows_x_as_the_file_writes_it(page, cells, typed, written, y):
    rows = "".join(f"{cell};{i}\n" for i, cell in enumerate(cells.split(), start=1))
    shown = page(name="your_data").upload(f"when;count\n{rows}".encode()).go("descend")
    row = shown.type("at", typed).tables[-1]
    assert (row[0], number(row[2])) == (written, pytest.approx(y))


def test_built_in_data_takes_x_as_the_page_prints_numbers(page):
    row = page("at=25,792.5").tables[-1]
    assert number(row[2]) == pytest.approx(3.8115614991 + 3.2389235194 * 25792.5, rel=1e-4)


def test_an_empty_box_stands_for_its_grey_value(page):
    shown = page("data=houses", "more_features")
    before = shown.tables[-1]
    for key in ("at", "at-1", "at-2", "at-3"):
        shown.type(key, shown.app.text_input(key).placeholder)
    assert (shown.tables[-1], len(shown.url["at"])) == (before, 4)
