"""The link and its QR code, and the run as files to take away."""

import io
import ipaddress
import zipfile
from functools import partial
from urllib.parse import urlsplit

import segno
import streamlit as st

from gd_lab import export
from gd_lab.runs.experiment import Experiment
from gd_lab.server import jobs
from gd_lab.settings import Settings
from gd_lab.ui.session import current_session

CSV_CELLS = 12_000_000  # a download is held in the server's memory
DOWNLOADS = {".html": "Page that plays offline", ".py": "Python script", ".csv": "Every step"}


@st.dialog("Share", width="large")
def dialog(settings: Settings, run: Experiment | None, note: str) -> None:
    # Whoever scans the code wants the controls, not the projector's view.
    query = current_session().page.in_link(settings.without("present")).query
    link = (st.context.url or "") + (f"?{query}" if query else "")
    code, words = st.columns([5, 4])
    try:
        picture = segno.make_qr(link, error="l").svg_data_uri(light="#fff", omitsize=True)
        code.html(f'<img class="qr" alt="QR code of the link" src="{picture}">')
    except segno.DataOverflowError:
        code.info("This link is too long for a QR code. Send the link itself.")
    with words:
        st.code(link, language=None, wrap_lines=True)
        if is_local(link):
            st.warning(
                "This address works on this computer only, so a phone cannot reach it. Start the "
                "lab with `gd-lab --host 0.0.0.0`, and open it by the address that it prints."
            )
        if settings["data"] == "file":
            st.warning("Your file is not in the link. Whoever opens it is asked for the file.")
        if run and note:
            st.caption(note)
        for suffix, label in DOWNLOADS.items() if run else ():
            assert run
            name = f"descent{suffix}"
            if suffix == ".csv" and run.steps * (run.problem.d + 4) > CSV_CELLS:
                st.caption("This run has too many steps to download. `gd-lab run --export` can.")
                continue
            zipped = suffix == ".py" and export.needs_sheet(run)
            st.download_button(
                f"{label} ({suffix}{' and its data, zipped' * zipped})",
                partial(_content, run, name, settings),
                "descent.zip" if zipped else name,
                key=f"export{suffix}",
                on_click="ignore",
                icon=":material/download:",
                width="stretch",
            )


def is_local(link: str) -> bool:
    """
    >>> is_local("http://localhost:8501/"), is_local("http://[::1]/"), is_local("http://10.0.0.7/")
    (True, True, False)
    """
    host = urlsplit(link).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _content(run: Experiment, name: str, view: Settings) -> bytes:
    job = partial(export.files, run, name, view)
    long = max(run.steps * name.endswith(".csv"), run.problem.m) * run.problem.d > 50_000
    files = jobs.run_in_subprocess(job) if long else job()
    if len(files) == 1:
        return files[name]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member, content in files.items():
            archive.writestr(member, content)
    return packed.getvalue()
