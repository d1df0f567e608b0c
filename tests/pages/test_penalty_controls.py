import pytest


@pytest.mark.parametrize("view", ["", "&present=1", "&solver=svd", "&solver=svd&present=1"])
def test_lambda_has_a_slider_only_with_a_penalty(page, view):
    assert "lambda" not in page("data=line" + view).live
    shown = page("data=line&penalty=ridge" + view)
    assert not shown.error
    slider = shown.live["lambda"]
    assert (slider["placeholder"], slider["stops"][slider["index"]]) == ("auto: 1", "1")
    assert shown.type("lambda", "10").live["lambda"]["stops"] == slider["stops"]
    assert "4.697 + 2.383" in shown.text


def test_svd_on_a_cost_that_it_cannot_solve_offers_descent_and_keeps_the_cost(page):
    shown = page("data=outlier&cost=mae&solver=svd")
    assert "SVD solves only squared error" in shown.text
    assert "Converged" in shown.press("Use batch descent").text
    assert shown.url == {"data": "outlier", "cost": "mae"}
