import pytest

from gd_lab.ui.page_table import PAGES

WIDTH, HEIGHT = 390, 844
# Whether a finger would land on this element, at its middle and near each of its edges.
UNCOVERED = """(target) => {
  const { left, top, width, height } = target.getBoundingClientRect();
  return [[0.5, 0.5], [0.5, 0.03], [0.5, 0.97], [0.03, 0.5], [0.97, 0.5]].every(([x, y]) =>
    target.contains(document.elementFromPoint(left + x * width, top + y * height)));
}"""


@pytest.fixture
def open_phone(open_tab):
    return lambda path: open_tab(path, (WIDTH, HEIGHT), has_touch=True, is_mobile=True)


def assert_in_view(target, least=40):
    target.wait_for()
    box = target.bounding_box()
    assert 0 <= box["x"] <= WIDTH - box["width"]
    assert 0 <= box["y"] <= HEIGHT - box["height"]
    assert min(box["width"], box["height"]) >= least
    assert target.evaluate(UNCOVERED)


def assert_plots_in_view(tab):
    for panel in (0, 1):
        assert_in_view(tab.page.locator(".gd-plot").nth(panel), least=110)
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= WIDTH


@pytest.mark.parametrize(("path", "rate"), [("", "eta"), ("?preset=sgd", "t0")])
def test_the_plots_the_rate_the_solvers_and_the_pages_share_one_screen(open_phone, path, rate):
    tab = open_phone(path)
    slider = tab.page.locator(f"input[type=range][data-setting={rate}]")
    links = [tab.page.get_by_role("link", name=page.title, exact=True) for page in PAGES]
    solvers = [tab.page.get_by_role("radio", name=name) for name in ("SGD", "Mini-batch", "SVD")]
    for target in (slider, tab.page.locator(".gd-main"), *solvers, *links):
        assert_in_view(target)
    assert_plots_in_view(tab)
    tab.redrawn(lambda: slider.tap(position={"x": 30, "y": 20}))
    tab.has_in_url(f"{rate}=")
    tab.redrawn(solvers[1].tap)
    tab.has_in_url("solver=minibatch")
    assert_plots_in_view(tab)


def test_a_tap_opens_each_page_with_its_plots_in_view(open_phone):
    tab = open_phone("?preset=batch")
    for title in ("Compare", "Learning rate", "More features", "Lessons"):
        tab.redrawn(tab.page.get_by_role("link", name=title, exact=True).tap)
        assert_plots_in_view(tab)


@pytest.mark.parametrize("path", ["more_features", "?preset=diverges"])
def test_a_long_headline_leaves_both_plots_in_view(open_phone, path):
    assert_plots_in_view(open_phone(path))


def test_the_other_settings_open_under_the_page_and_not_over_it(open_phone):
    tab = open_phone("?preset=batch")
    tab.page.get_by_test_id("stExpandSidebarButton").tap()
    tab.redrawn(lambda: tab.type("epochs", "7"))
    main, sheet = (tab.page.get_by_test_id(name).bounding_box() for name in ("stMain", "stSidebar"))
    assert main["y"] + main["height"] <= sheet["y"] + 1
    assert_in_view(tab.page.locator(".gd-plot").first)
