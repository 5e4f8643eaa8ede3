"""One image at a time."""

import streamlit as st

from labeller.ui.label_screen import label_screen
from labeller.ui.session import current_project
from labeller.ui.text import heading

EVERYDAY = ("auto", "confidence", "margin", "random")  # Settings has the rest

project = current_project()
_ = project.pool  # if the images are gone, say why here, and not image by image

st.session_state.strategy = project.settings.strategy
with st.container(horizontal=True, vertical_alignment="center"):
    heading(project.name)
    st.caption("Strategy", width="content")
    st.segmented_control(
        "Strategy",
        list(dict.fromkeys([*EVERYDAY, st.session_state.strategy])),
        key="strategy",
        required=True,
        label_visibility="collapsed",
        on_change=lambda: project.configure(strategy=st.session_state.strategy),
    )
label_screen(project)
