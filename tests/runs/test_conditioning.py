import numpy as np
import pytest

from gd_core.datasets import houses
from gd_lab.runs import conditioning
from gd_lab.runs.study import prepare
from gd_lab.settings import from_query


def test_the_columns_that_are_alike_have_numpys_correlation():
    data = houses()
    ((first, second, r),) = conditioning.alike(prepare(from_query("data=houses")))
    assert (first, second) == data.x_names[:2]
    assert r == pytest.approx(np.corrcoef(data.x.T)[0, 1])
