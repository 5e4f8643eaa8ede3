"""Which project a browser tab is working on. It is kept in the address, so a reload keeps it."""

import streamlit as st

from labeller.project.project import Project
from labeller.ui.handles import NoSuchProject, project_with_id


def current_project() -> Project:
    """The tab's project, or else the one used last. With none, the page stops and says so."""
    project = _chosen_project()
    if project is None:
        st.subheader("No project yet")
        st.write("A project holds your images, your labels and the model that learns from them.")
        if st.button("Start one", type="primary", icon=":material/add:"):
            st.switch_page("pages/home.py")
        st.stop()
    st.session_state.project_id = project.id
    if st.query_params.get("project") != project.name:
        st.query_params.project = project.name
    return project


def go_and_label(project: Project) -> None:
    st.session_state.project_id = project.id
    st.switch_page("pages/label.py")


def _chosen_project() -> Project | None:
    name, remembered = st.query_params.get("project"), st.session_state.get("project_id")
    try:
        project = project_with_id(remembered) if remembered else None
    except NoSuchProject:
        project = None
    if name and not (project and project.name == name):
        return project_with_id(Project.open(name).id)
    return project or next(iter(Project.all()[0]), None)
