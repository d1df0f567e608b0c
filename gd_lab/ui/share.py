"""The link and its QR code, the run as files to take away, and a frame for a course page."""

import ipaddress
from pathlib import Path
from urllib.parse import urlsplit

import segno
import streamlit as st

from gd_lab import export
from gd_lab.errors import InputError
from gd_lab.player import assets
from gd_lab.server.downloads import Offer
from gd_lab.settings import Settings
from gd_lab.settings.data_names import class_folder
from gd_lab.settings.table import LESSON_PROGRESS
from gd_lab.ui import compute, embedding
from gd_lab.ui.markdown import escape_markdown
from gd_lab.ui.session import Session, current_session

DATA_HELP = "Only the chosen columns go in, with your edits and without the rows left out."
DOWNLOADS = {".html": "Page that plays offline", ".py": "Python script", ".csv": "Every step"}

_buttons = st.components.v2.component(
    "downloads",
    js=Path(__file__).with_name("downloads.js").read_text(encoding="utf-8"),
    css=Path(__file__).with_name("downloads.css").read_text(encoding="utf-8"),
)


def show(session: Session) -> None:
    settings, run = session.settings, session.rerun.race or session.rerun.main_run
    st.session_state["share-data"] = False  # data goes into a link only when asked for, each time
    # Streamlit holds a dialog's arguments, and so the offer, until the page is next drawn.
    _dialog(settings, Offer(run, settings) if run else None, embedding.on_offer(session))


@st.dialog("Share", width="large")
def _dialog(settings: Settings, offer: Offer | None, controls: list[str]) -> None:
    page = current_session().page
    code, words = st.columns([5, 4])
    with words:
        # Whoever scans the code wants the controls, not the projector's view, and a lesson's
        # question, not its answer.
        linked = page.in_link(_with_data(settings).without("present", "controls", *LESSON_PROGRESS))
    address = st.context.url or ""
    link = address + (f"?{linked.query}" if linked.query else "")
    try:
        picture = segno.make_qr(link, error="l").svg_data_uri(light="#fff", omitsize=True)
        code.html(f'<img class="qr" alt="QR code of the link" src="{picture}">')
    except segno.DataOverflowError:
        code.info("This link is too long for a QR code. Send the link itself.")
    with words:
        st.code(link, language=None, wrap_lines=True, height=120 if len(link) > 200 else "content")
        if is_local(link):
            st.warning(
                "This address works on this computer only, so a phone cannot reach it. Start the "
                "lab with `gd-lab --host 0.0.0.0`, and open it by the address that it prints."
            )
        if offer and page.share_note:
            st.caption(page.share_note)
        _downloads(offer, page.presentable)
        if page.presentable:
            embedding.offer_snippet(address, linked, controls)


def _downloads(offer: Offer | None, animated: bool) -> None:
    recorder = f"{assets.folder()}/gif.js" if animated else ""
    secret, files = (offer.secret, _files(offer)) if offer else ("", [])
    _buttons(key="downloads", data={"secret": secret, "files": files, "recorder": recorder})


def _files(offer: Offer) -> list[dict[str, str]]:
    """Those that the server can make. It says why it cannot make another."""
    files = []
    for suffix, label in DOWNLOADS.items():
        if refusal := offer.refusal(suffix):
            st.caption(refusal)
            continue
        zipped = suffix == ".py" and export.needs_sheet(offer.run.problem)
        label = f"{label} ({suffix}{' and its data, zipped' * zipped})"
        name = "descent.zip" if zipped else f"descent{suffix}"
        files.append({"kind": suffix[1:], "label": label, "name": name})
    return files


def _with_data(settings: Settings) -> Settings:
    """The link's settings. Says what the link holds of the data, and offers to put a file in."""
    if settings["data"] == "file":
        if not st.toggle("Put the data in the link", key="share-data", help=DATA_HELP):
            st.warning("Your file is not in the link. Whoever opens it is asked for the file.")
            return settings
        from gd_lab.runs.handout import carrying  # it imports pandas

        try:
            table = compute.table(settings)
            assert table
            settings = carrying(settings, table)
        except InputError as error:
            st.error(f"The data is not in the link. {escape_markdown(str(error))}")
            return settings
    if settings["table"]:
        st.warning("The table is in the link. Whoever has the link has the data.")
    elif settings["data"] in class_folder().files:
        st.caption("The link names a class file, so it opens on this server only.")
    return settings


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
