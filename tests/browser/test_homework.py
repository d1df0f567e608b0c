from playwright.sync_api import expect

from tests.homework.students import exercise, solve


def test_a_check_follows_the_settings_and_survives_back_and_reload(open_tab):
    task = exercise()
    tab = open_tab(f"?{task.query()}")
    tab.page.locator(".st-key-homework summary").click()
    tab.type("mine", str(solve(task)))
    tab.says("It matches")
    tab.has_in_url("mine=")
    tab.player.get_by_text("your θ").locator("visible=true").first.wait_for()
    tab.type("eta", "0.04")
    tab.says("off by a factor of 2")
    tab.has_in_url("eta=0.04")
    tab.page.go_back()
    tab.says("It matches")
    tab.page.reload()
    tab.says("It matches")
    expect(tab.box("mine")).to_have_value(str(solve(task)))
