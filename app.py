"""Gradient Descent Lab. Start it with `gd-lab`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from gd_lab.server import routes
from gd_lab.server.lifespan import lifespan
from gd_lab.ui import page_shell, sidebar
from gd_lab.ui.session import resumed

SCRIPTS = Path(__file__).parent / "pages"
PAGES = {
    "descend": "Descend",
    "compare": "Compare",
    "learning_rate": "Learning rate",
    "your_data": "Your data",
    "more_features": "More features",
    "lessons": "Lessons",
}


def main() -> None:
    pages = {name: st.Page(SCRIPTS / f"{name}.py", title=title) for name, title in PAGES.items()}
    page = st.navigation(list(pages.values()), position="top")
    with resumed(page.url_path or "descend", pages) as session:
        # The picture goes out first. The controls follow, with the values that auto chose.
        with page_shell.draw_around(session):
            page.run()
        sidebar.draw(session)


app = st.App(main, routes=routes.ROUTES, middleware=routes.MIDDLEWARE, lifespan=lifespan)
