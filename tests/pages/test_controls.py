def test_boxes_take_what_the_page_prints(page):
    shown = page("schedule=decay").type("epochs", "1,000")
    assert shown.live["epochs"]["text"] == "1000" and not shown.app.toast
    shown.type("t1", "25,792")
    assert shown.live["t1"]["text"] == "25792"
    assert "Read “25,792” as 25792" in shown.app.toast[0].value


def test_a_changed_example_is_no_longer_named_and_can_be_picked_again(page):
    shown = page("preset=sgd&equal=on")
    assert shown.app.selectbox("preset").value == "sgd"
    assert shown.choose("solver", "batch").app.selectbox("preset").value == "none"
    assert shown.choose("preset", "sgd").app.get_by_key("solver").value == "sgd"
