"""Shows text that may hold users' names. Streamlit's own elements would read it as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from labeller.errors import LabellerError


def heading(text: str, note: str = "", level: int = 1) -> None:
    aside = f"<small>{escape(note)}</small>" if note else ""
    st.html(f'<h{level} class="lb-heading">{escape(text)}{aside}</h{level}>')


def remark(text: str) -> None:
    st.html(f'<p class="lb-remark">{escape(text)}</p>')


def problem(text: object) -> None:
    st.html(f'<div class="lb-problem" role="alert">{escape(str(text))}</div>')


@contextmanager
def showing_problems() -> Iterator[None]:
    """Shows a user's error where it arose, and lets the rest of the page be drawn."""
    try:
        yield
    except (LabellerError, OSError) as error:
        problem(error)
