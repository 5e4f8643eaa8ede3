"""Mounts the labelling screen, which is in assets/ and talks to routes.py."""

import streamlit as st

from labeller.learning.strategies import REASONS
from labeller.project.project import Project
from labeller.ui.routes import ASSETS, api_url

# Streamlit runs inline scripts from a blob, where only a whole address can be imported.
_LOADER = """
const { default: mount } = await import(new URL("/assets/mount.js", location.href));
export default mount;
"""

_screen = st.components.v2.component(
    "labelling_screen",
    css=(ASSETS / "label.css").read_text(encoding="utf-8"),
    js=_LOADER,
    isolate_styles=False,
)
_MARKUP = (ASSETS / "label.html").read_text(encoding="utf-8")


def label_screen(project: Project) -> None:
    data = {"api": api_url(project), "reasons": REASONS, "markup": _MARKUP}
    _screen(key=f"screen-{project.id}", data=data)
