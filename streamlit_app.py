"""Labeller's app. Start it with `labeller`, or with `streamlit run streamlit_app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from labeller.ui.guard import Guard
from labeller.ui.routes import ASSETS, ROUTES
from labeller.ui.server import lifespan
from labeller.ui.text import showing_problems

PAGES = {
    "home": "home",
    "label": "touch_app",
    "classes": "category",
    "curves": "show_chart",
    "experiments": "science",
    "settings": "tune",
}


def main() -> None:
    # An icon of our own: Streamlit would fetch a Material one from the network.
    st.set_page_config("Labeller", (ASSETS / "icon.svg").read_text(), layout="wide")
    st.html(ASSETS / "pages.css")
    pages = [
        st.Page(f"pages/{name}.py", title=name.capitalize(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
    with showing_problems():
        st.navigation(pages, position="top").run()


app = st.App(main, routes=ROUTES, middleware=[Middleware(Guard)], lifespan=lifespan)
