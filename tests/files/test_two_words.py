import pytest

from gd_lab import files
from gd_lab.errors import InputError
from gd_lab.runs import handout
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query

RESULTS = b"hours,result\n1,fail\n2,pass\n3,fail\n4,\n5,pass\n6,pass\n"
SEVERAL = b"a,b,sex,won\n1,7,f,no\n2,3,m,yes\n4,8,m,no\n3,1,f,yes\n9,2,f,no\n"


def test_the_later_of_two_words_is_1_and_a_missing_one_is_left_out():
    chosen = files.select(files.read(RESULTS))
    assert (chosen.y_name, chosen.target.values) == ("result", ("fail", "pass"))
    assert chosen.y.tolist() == [0, 1, 0, 1, 1]
    assert chosen.skipped["“result” is missing"].tolist() == [5]


@pytest.mark.parametrize(
    ("header", "y"), [(b"a,b,sex,won", "b"), (b"a,b,class,won", "class"), (b"y,b,class,won", "y")]
)
def test_beside_enough_numbers_words_are_the_default_y_only_if_called_a_target(header, y):
    assert files.select(files.read(SEVERAL.replace(b"a,b,sex,won", header))).y_name == y


@pytest.mark.parametrize("x", ["x=a", "x=sex", "x=a&x=b", "x=sex&x=b"])
def test_a_link_carries_a_y_of_two_words(x):
    settings, table = from_query(f"data=file&y=won&{x}"), files.read(SEVERAL)
    own, linked = prepare(settings, table), prepare(handout.carrying(settings, table))
    assert linked.target.values == ("no", "yes")
    assert linked.data.y.tolist() == own.data.y.tolist() == [0, 1, 0, 1, 0]
    assert linked.data.x.tolist() == own.data.x.tolist()


def test_three_words_are_refused_by_name():
    with pytest.raises(InputError, match="“result” has 3 classes: “fail”, “pass”, “resit”"):
        files.select(files.read(RESULTS + b"7,resit\n"), y="result")


@pytest.mark.parametrize(("last", "said"), [(2, "3 different values: 0, 1, 2"), (0.5, "0, 0.5, 1")])
def test_the_log_loss_refuses_other_numbers_by_the_columns_name(last, said):
    study = prepare(from_query(f"table=x,grade;1,0;2,1;3,{last}"))
    study.check_cost("mse")
    with pytest.raises(InputError, match=f"“grade” has .*{said}"):
        study.check_cost("log")
