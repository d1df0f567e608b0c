"""Gradient Descent Lab. Start it with `gd-lab`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from gd_lab.server import routes, scene_route
from gd_lab.server.lifespan import lifespan
from gd_lab.ui import compute, embedding, page_shell, sidebar
from gd_lab.ui.page_table import PAGES
from gd_lab.ui.url_sync import keep_query, synced_session

SCRIPTS = Path(__file__).parent / "pages"


def main() -> None:
    scripts = {page.name: st.Page(SCRIPTS / f"{page.name}.py", title=page.title) for page in PAGES}
    keep_query(scripts)
    script = st.navigation(list(scripts.values()), position="top")
    page = next((page for page in PAGES if page.name == script.url_path), PAGES[0])
    embedding.notice_frame(page)
    with scene_route.ahead_of_drags(), synced_session(page, scripts) as session:
        # The picture goes out first. The controls follow, with the values that auto chose.
        with page_shell.draw_around(session), compute.room_for_data(session.settings):
            script.run()
        if not session.embedded:
            sidebar.draw(session)


app = st.App(main, routes=routes.ROUTES, middleware=routes.MIDDLEWARE, lifespan=lifespan)
