"""Every use of Streamlit, and of Starlette under it, that their documentation does not promise."""

from itertools import chain
from pathlib import Path

from starlette.formparsers import MultiPartParser
from streamlit import delta_generator, net_util, runtime
from streamlit.runtime import scriptrunner, stats

Container = delta_generator.DeltaGenerator  # what `st.container()` and `st.empty()` return


def patch_for_privacy() -> None:
    # Starlette would spool an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2**40
    # To judge an unknown origin, Streamlit would ask an outside service for this machine's address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def serve(script: Path, flags: list[str]) -> None:
    """`streamlit run`, in this process. `App.run` would not read the theme beside the script."""
    from streamlit.web import cli

    cli.main(["run", str(script), *flags], prog_name="streamlit")


def local_network_address() -> str | None:
    return net_util.get_internal_ip()


def session_id() -> str:
    context = scriptrunner.get_script_run_ctx()
    return context.session_id if context else ""


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward button caused this rerun."""
    context = scriptrunner.get_script_run_ctx()
    return bool(context and context.is_history_navigation)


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
