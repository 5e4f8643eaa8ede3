"""Your projects, and a new one."""

from itertools import count

import streamlit as st

from labeller.images.sources import SOURCES
from labeller.learning.settings import Settings
from labeller.names import split_list
from labeller.project.project import Project
from labeller.ui.downloading import download_with_progress
from labeller.ui.fields import data_dir_field, settings_fields, source_field
from labeller.ui.session import go_and_label
from labeller.ui.text import heading, problem, remark, showing_problems


def show_project(project: Project, first: bool) -> None:
    status = project.status()
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container(gap="xsmall"):
            heading(project.name, project.source.title, level=3)
            facts = [f"{status.labelled:,} of {status.images:,} labelled"]
            if status.rounds:
                facts.append(f"round {status.rounds}")
            if status.error is not None:
                facts.append(f"the model is right {1 - status.error:.1%} of the time")
            st.progress(status.labelled / status.images, " · ".join(facts))
        if st.button("Open", key=f"open-{project.id}", type="primary" if first else "secondary"):
            go_and_label(project)


def new_project(first: bool) -> None:
    source = SOURCES[source_field()]
    about = st.empty()
    names = (source.name if n == 1 else f"{source.name} {n}" for n in count(1))
    free_name = next(name for name in names if not Project.exists(name))
    name = st.text_input("Name", placeholder=free_name).strip() or free_name
    with st.expander("More options"):
        data_dir = data_dir_field()
        classes = st.text_input(
            "Classes, with commas between", placeholder=", ".join(source.classes)
        )
        settings = settings_fields(Settings())
    download = not data_dir and source.needs_download()
    about.caption(f"{source.summary}." + f" Downloads {source.megabytes} MB, once." * download)

    if st.button("Start labelling", type="primary" if first else "secondary"):
        with showing_problems():
            if download:
                download_with_progress(source)
            with st.spinner("Reading the images"):
                project = Project.create(name, source.name, split_list(classes), settings, data_dir)
            go_and_label(project)


projects, problems = Project.all()
heading("Labeller")
remark("Label the few images that the model is unsure of, and it learns the rest.")
left, right = st.columns(2, gap="large")
if projects or problems:
    with left:
        heading("Your projects", level=2)
        for each in projects:
            show_project(each, first=each is projects[0])
        for unreadable in problems:
            problem(unreadable)
else:
    with right:
        heading("How it works", level=2)
        st.markdown(
            "1. **You label** an image with one key.\n"
            "2. **The model learns** while you carry on.\n"
            "3. **It asks** about the images that it is least sure of."
        )
        st.caption("Every label is saved at once, and nothing leaves this computer.")
with right if projects or problems else left:
    heading("New project", level=2)
    with st.container(border=True):
        new_project(first=not projects)
