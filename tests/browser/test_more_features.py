def test_the_opening_data_stays_on_its_page_through_back_and_reload(open_tab):
    tab = open_tab()
    houses, line = "price (thousands) =", "ŷ = 3.812"
    for act, equation in [
        (tab.page.get_by_role("link", name="More features").click, houses),
        (tab.page.get_by_role("link", name="Descend").click, line),
        (tab.page.go_back, houses),
        (tab.page.go_back, line),
        (tab.page.go_forward, houses),
        (lambda: tab.pick("Line"), line),
        (tab.page.go_back, houses),
        (tab.page.go_forward, line),
        (tab.page.reload, line),
    ]:
        act()
        tab.says(equation)
        tab.ready()
    tab.press("Share")
    tab.says("more_features?data=line")


def test_a_row_with_an_empty_box_survives_a_reload(open_tab):
    tab = open_tab("more_features")
    tab.type("at-2", "12")
    tab.has_in_url("at=12")
    tab.page.reload()
    boxes = [tab.ready().page.locator(f".st-key-{key} input") for key in ("at", "at-1", "at-2")]
    assert [box.input_value() for box in boxes] == ["", "", "12"]
