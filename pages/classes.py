"""Rename, reorder, merge and retire classes; give them keys, notes and examples."""

import streamlit as st

from labeller.names import counted
from labeller.project.classes import LONGEST_NOTE, Class
from labeller.ui.routes import image_url
from labeller.ui.session import current_project
from labeller.ui.text import heading, remark, showing_problems

CANDIDATES = 12

project = current_project()
classes = project.classes
every = {each.id: each for each in classes.all()}
active = [each for each in every.values() if each.active]
PICKED = f"class-{project.id}"


def done(message: str, pick: int | None = None) -> None:
    st.session_state.class_news = (message, pick)
    st.rerun()


def add_class() -> None:
    with (
        st.form("add", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("New class", placeholder="New class", label_visibility="collapsed")
        wanted = st.form_submit_button("Add", icon=":material/add:")
    if wanted:
        with showing_problems():
            done("Added.", *classes.add(name))


def pick_class() -> Class:
    if st.session_state.get(PICKED) not in {each.id for each in active}:
        st.session_state[PICKED] = active[0].id
    picked = st.session_state[PICKED]
    table = [
        {"Class": c.name, "Key": c.key or "", "Labels": c.labels, "Note": c.note} for c in active
    ]
    key = f"table-{hash((picked, *(each.id for each in active)))}"

    def follow_click() -> None:
        for row, _ in st.session_state[key].selection.cells:
            st.session_state[PICKED] = active[row].id

    st.dataframe(
        table,
        height=min(35 * len(table) + 38, 460),
        key=key,
        on_select=follow_click,
        selection_mode="single-cell",
        selection_default={"selection": {"cells": [(active.index(every[picked]), "Class")]}},
    )
    return every[picked]


def show_put_away(each: Class) -> None:
    with st.container(horizontal=True, vertical_alignment="center"), showing_problems():
        if each.merged_into is None:
            remark(f"{each.name}: retired, with {counted(each.labels, 'label')}")
            if st.button("Restore", key=f"restore-{each.id}"):
                classes.restore(each.id)
                done("Restored.", each.id)
        else:
            remark(f"{each.name}: merged into {every[each.merged_into].name}")
            if st.button("Undo merge", key=f"unmerge-{each.id}"):
                classes.unmerge(each.id)
                done("It has its own labels back.", each.id)


def edit_class(each: Class) -> None:
    place = active.index(each) + 1
    with st.form(f"edit-{project.id}-{each.id}-{place}", border=False):
        first, second, third = st.columns([3, 1, 1])
        name = first.text_input("Name", each.name)
        chosen = each.key if each.key_is_chosen else ""
        key = second.text_input("Key", chosen, max_chars=1, placeholder=each.key)
        new_place = third.number_input("Place", 1, len(active), place)
        note = st.text_area(
            "Note", each.note, 68, LONGEST_NOTE, placeholder="How to tell it from the others"
        )
        if st.form_submit_button("Save", type="primary"):
            with showing_problems():
                classes.edit(each.id, name=name, key=key, note=note)
                classes.move(each.id, new_place - 1)
                done("Saved.")


def choose_examples(each: Class) -> None:
    samples = dict.fromkeys([*each.examples, *classes.latest_samples(each.id, CANDIDATES)])
    heading("Examples", level=3)
    remark(
        "Tick the images to show with this class while you label."
        if samples
        else "Label some images as this class, then choose its examples here."
    )
    with st.container(horizontal=True, gap="xsmall"):
        for sample in samples:
            with st.container(width=64, gap="xxsmall", horizontal_alignment="center"):
                st.html(f'<img class="lb-example" src="{image_url(project, sample)}" alt="">')
                shown = sample in each.examples
                label, key = f"Use image {sample}", f"example-{project.id}-{each.id}-{sample}"
                if st.checkbox(label, shown, key=key, label_visibility="collapsed") != shown:
                    classes.mark_example(sample, not shown)


def merge_or_retire(each: Class) -> None:
    heading("Merge or retire", level=3)
    remark("Both keep every label, and both can be undone.")
    with st.container(horizontal=True, vertical_alignment="bottom"), showing_problems():
        into = st.selectbox(
            "Merge into",
            [other.id for other in active if other != each],
            index=None,
            format_func=lambda class_id: every[class_id].name,
            placeholder="Merge into…",
            label_visibility="collapsed",
            key=f"into-{project.id}-{each.id}",
        )
        if st.button("Merge", icon=":material/merge:", disabled=into is None) and into:
            classes.merge(each.id, into)
            done("Merged.", into)
        if st.button("Retire", icon=":material/archive:"):
            classes.retire(each.id)
            done("Retired. It is no longer offered or learned.")


if news := st.session_state.pop("class_news", None):
    st.session_state[PICKED] = news[1] or st.session_state.get(PICKED)

heading("Classes", project.name)
left, right = st.columns([2, 3], gap="large")
with left:
    remark("Click a class to change it." if active else "Add a class to begin.")
    picked = pick_class() if active else None
    add_class()
    for put_away in (each for each in every.values() if not each.active):
        show_put_away(put_away)
if picked:
    with right, st.container(border=True):
        heading(picked.name, counted(picked.labels, "label"), level=2)
        edit_class(picked)
        choose_examples(picked)
        merge_or_retire(picked)
if news:  # last, so that nothing above it moves
    st.toast(news[0], icon=":material/check:")
