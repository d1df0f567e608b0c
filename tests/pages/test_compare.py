def ends(shown):
    return {row[0].rstrip(" ✓✗"): row[1] for row in shown.scene["explanation"]["table"][1:]}


def raced(shown):
    return list(ends(shown))


def test_pinning_keeps_the_three_solvers_and_each_can_be_removed(page):
    shown = page(name="compare")
    before = ends(shown)
    assert list(before) == ["Batch", "SGD", "Mini-batch 20"]
    assert ends(shown.press("Pin these three")) == before
    del before["SGD"]
    assert ends(page(name="compare").press("SGD")) == before


def test_who_wins_depends_on_the_clock(page):
    race = "rows=2000&pin=eta=0.1%26epochs=200&pin=solver=sgd%26t0=5%26t1=50%26epochs=5"
    assert "Batch wins" in page(f"{race}&clock=steps", "compare").text
    assert "SGD wins" in page(f"{race}&clock=rows", "compare").text


def test_only_pinned_runs_race_and_the_newest_can_be_removed(page):
    shown = page("eta=0.01&scale=off").press("Pin").type("eta", "0.2").go("compare")
    assert len(raced(shown)) == 1
    assert raced(shown.press("Add the current run")) == ["η = 0.01", "η = 0.2"]
    assert shown.app.button("pin").disabled
    assert len(raced(shown.press("η"))) == 1
    assert "pin" not in shown.press("Unpin all").url


def test_a_pinned_run_keeps_its_scaling_beside_its_fix(page):
    shown = page("preset=insurance").press("Pin").press("Fix").press("Pin").go("compare")
    assert raced(shown) == ["unscaled", "standardised"]
    assert ends(shown)["unscaled"] == "(19.88, 3.416)"


def test_a_pin_ends_as_it_did_alone_or_the_page_says_what_changed(page):
    shown = page("preset=sklearn").press("Pin").go("compare")
    assert ends(shown) == {"SGD": "(3.819, 3.281)"}
    assert "Alone" not in shown.text
    assert "Alone, SGD had a different start." in shown.choose("preset", "sgd").text
    assert "a different data set and start." in shown.choose("data", "outlier").text


def test_a_seventh_run_cannot_be_pinned(page):
    pins = "&".join(f"pin=eta%3D0.0{n}" for n in range(1, 7))
    shown = page(pins, "compare")
    assert len(raced(shown)) == 6
    assert shown.app.button("pin").disabled
    assert "at most 6" in page(f"{pins}&pin=eta%3D0.07", "compare").error


def test_a_bad_pin_is_named_on_compare_and_harmless_elsewhere(page):
    assert "In a pinned run, eta must be" in page("pin=eta%3Dx", "compare").error
    assert not page("pin=eta%3Dx").error
