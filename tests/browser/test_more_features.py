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
