import pytest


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
    assert terms(page(query, "more_features").run()) == ["θ0 intercept", "θ1 x"]


def test_a_change_to_the_opening_puts_its_data_in_the_link(page):
    shown = page(name="more_features").type("holdout", "0.2")
    assert shown.url == {"data": "houses", "holdout": "0.2"}


def test_the_line_can_be_chosen_and_the_link_says_so(page):
    shown = page(name="more_features").choose("data", "line").run()
    assert (len(terms(shown)), shown.url) == (2, {"data": "line"})
    assert shown.go("descend").url == {}
