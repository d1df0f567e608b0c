import grimp
import pytest

from tests.deploy.contracts import PublicOnly


@pytest.mark.parametrize(
    ("module", "line", "kept"),
    [
        ("ui", "import streamlit as st", True),
        ("ui", "from streamlit.runtime import get_instance", False),
        ("ui", "from streamlit import net_util", False),
        ("internals", "from streamlit import net_util", True),
    ],
)
def test_only_one_module_may_import_a_librarys_insides(module, line, kept):
    graph = grimp.ImportGraph()
    graph.add_import(importer=module, imported="streamlit", line_number=1, line_contents=line)
    options = {"library": "streamlit", "line": "import streamlit as st", "exempt": "internals"}
    assert PublicOnly("", {}, options).check(graph, verbose=False).kept is kept
