"""How a project learns and chooses."""

from dataclasses import asdict

import streamlit as st

from labeller.jobs.supervisor import supervisor
from labeller.names import counted, folded
from labeller.ui.fields import settings_fields
from labeller.ui.session import current_project
from labeller.ui.text import heading, remark

project = current_project()
heading("Settings", project.name)

with st.container(width=820):
    with st.form(f"settings-{project.id}"):
        settings = settings_fields(project.settings)
        if st.form_submit_button("Save", type="primary"):
            project.configure(**asdict(settings))
            supervisor.tend(project.folder)
            st.toast("Saved. Your labels are kept.", icon=":material/check:")

    remark(f"This project is kept in {project.folder}")
    with st.expander("Delete this project"):
        labels = counted(project.status().labelled, "label")
        st.write(f"This deletes its {labels} and its model for good.")
        typed = st.text_input("Type the project's name to confirm", key=f"delete-{project.id}")
        if st.button("Delete", icon=":material/delete:"):
            if folded(typed) == folded(project.name):
                supervisor.dismiss(project.folder)
                project.delete()
                st.switch_page("pages/home.py")
            st.caption("That is not its name, so nothing was deleted.")
