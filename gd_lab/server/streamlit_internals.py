"""Every use of Streamlit, and of the server under it, that their documentation does not promise.

pyproject.toml holds Streamlit to one minor version because of this file. Importing it checks that
all it uses is still there, and then applies the patches that follow that check.
"""

import re
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import cli_util, delta_generator, net_util, runtime
from streamlit.runtime import scriptrunner, stats
from streamlit.web import cli
from streamlit.web.server import server_util
from uvicorn.protocols.http import h11_impl

from gd_lab.errors import UnsupportedLibrary

_CONTEXT = "streamlit.runtime.scriptrunner.ScriptRunContext"
_UPLOADS = "streamlit.runtime.memory_uploaded_file_manager.MemoryUploadedFileManager"
# All that the functions below use. Add to it with each new use.
NAMES = (
    "starlette.formparsers.MultiPartParser.spool_max_size",
    "streamlit.cli_util.open_browser",
    "streamlit.delta_generator.DeltaGenerator",
    "streamlit.navigation.page.Page._script_hash",
    "streamlit.net_util.get_external_ip",
    "streamlit.net_util.get_internal_ip",
    "streamlit.runtime.get_instance",
    "streamlit.runtime.pages_manager.PagesManager.intended_page_script_hash",
    "streamlit.runtime.Runtime.close_session",
    "streamlit.runtime.Runtime.is_active_session",
    "streamlit.runtime.Runtime.uploaded_file_mgr",
    "streamlit.runtime.scriptrunner.get_script_run_ctx",
    "streamlit.runtime.stats.CacheStat.byte_length",
    "streamlit.web.cli.main",
    "streamlit.web.server.server_util.get_url",
    "uvicorn.protocols.http.h11_impl.DEFAULT_MAX_INCOMPLETE_EVENT_SIZE",
    f"{_CONTEXT}.is_history_navigation",
    f"{_CONTEXT}.pages_manager",
    f"{_CONTEXT}.session_id",
    f"{_CONTEXT}.uploaded_file_mgr",
    f"{_UPLOADS}.get_stats",
    f"{_UPLOADS}.remove_session_files",
)
# A patch also stops working, with no error, if the library no longer looks up the patched name.
# So: the library's function, and the names that its code must mention.
READERS_OF_PATCHES = {
    "starlette.formparsers.MultiPartParser.on_headers_finished": ("spool_max_size",),
    "streamlit.web.server.server_util.is_url_from_allowed_origins": ("net_util", "get_external_ip"),
    "uvicorn.protocols.http.h11_impl.H11Protocol.__init__": ("DEFAULT_MAX_INCOMPLETE_EVENT_SIZE",),
}


def check_names() -> None:
    missing = [name for name in (*NAMES, *READERS_OF_PATCHES) if not _exists(name)]
    for reader, names in READERS_OF_PATCHES.items():
        if reader not in missing and not {*names} <= {*resolve_name(reader).__code__.co_names}:
            missing.append(f"a use of {names[-1]} by {reader}")
    if missing:
        libraries = f"Streamlit {st.__version__} with Starlette {version('starlette')}"
        raise UnsupportedLibrary(libraries, missing)


def _exists(name: str) -> bool:
    path, _, attribute = name.rpartition(".")
    try:
        owner = resolve_name(path)
    except (ImportError, AttributeError):
        return False
    # Not `hasattr`: it would accept an empty method inherited from a Protocol, and would miss a
    # dataclass's field that has no default.
    return attribute in vars(owner) or attribute in getattr(owner, "__annotations__", {})


def check_selectors(css: str) -> None:
    """Raise unless Streamlit's scripts still have each name like `stHeader` that the CSS uses."""
    missing = set(re.findall(r"\bst[A-Z]\w+", css))
    # The scripts come to 23 MB, so begin with the likely ones: index.….js, and those such as
    # Slider.….js that are named after an element. That nearly always finds every name.
    elements = " ".join(["index", *missing])
    scripts = (Path(st.__file__).parent / "static").rglob("*.js")
    for script in sorted(scripts, key=lambda path: path.name.partition(".")[0] not in elements):
        missing -= {name.decode() for name in re.findall(rb"st[A-Z]\w+", script.read_bytes())}
        if not missing:
            return
    names = [f"the CSS name {name}" for name in sorted(missing)]
    raise UnsupportedLibrary(f"Streamlit {st.__version__}", names)


check_names()  # first, since setting an attribute that is gone would only create it
# Starlette would spool an upload of over 1 MB to a temporary file.
MultiPartParser.spool_max_size = 2**40
# To judge an unknown origin, Streamlit would ask an outside service for this machine's address.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]
# Uvicorn would refuse a link of over 16 KB that arrives in pieces. One with a table can take 72 KB.
h11_impl.DEFAULT_MAX_INCOMPLETE_EVENT_SIZE = 256 * 1024  # type: ignore[attr-defined]

Container = delta_generator.DeltaGenerator  # what `st.container()` and `st.empty()` return


def serve(script: Path, flags: list[str]) -> None:
    """`streamlit run`, in this process. `App.run` would not read the theme beside the script."""
    cli.main(["run", str(script), *flags], prog_name="streamlit")


def open_browser() -> None:
    """Open the address that was printed. Streamlit does so for a script, but not for `st.App`."""
    if not st.get_option("server.headless"):
        cli_util.open_browser(server_util.get_url(st.get_option("browser.serverAddress")))


def local_network_address() -> str | None:
    return net_util.get_internal_ip()


def session_id() -> str:
    context = scriptrunner.get_script_run_ctx()
    return context.session_id if context else ""


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward button caused this rerun."""
    context = scriptrunner.get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def is_asked_for(page: st.Page) -> bool:
    """Whether the visitor has clicked this page's link. `st.navigation` tells too late."""
    context = scriptrunner.get_script_run_ctx()
    return bool(context and context.pages_manager.intended_page_script_hash == page._script_hash)


def drop_session_uploads() -> None:
    """Free Streamlit's own copy of the files that this visitor has sent."""
    if context := scriptrunner.get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def held_upload_bytes() -> int:
    """The size of the files that have reached Streamlit, and that no page has taken yet."""
    held = chain.from_iterable(runtime.get_instance().uploaded_file_mgr.get_stats().values())
    return sum(file.byte_length for file in held if isinstance(file, stats.CacheStat))


def is_connected(session_id: str) -> bool:
    return runtime.get_instance().is_active_session(session_id)


def close_session(session_id: str) -> None:
    runtime.get_instance().close_session(session_id)
