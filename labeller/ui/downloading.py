"""Downloads a source while a page shows the progress."""

import time
from contextlib import suppress

import streamlit as st

from labeller.errors import LabellerError
from labeller.images.originals import download_folder
from labeller.images.sources import Source
from labeller.jobs.job import Job


def download_with_progress(source: Source) -> None:
    """Any click reruns the page, which ends this loop and, with it, the download."""
    job, place = Job("download", source.name), st.empty()
    with place.container():
        bar = st.empty()
        st.button("Cancel")
    try:
        while job.running:
            with suppress(FileNotFoundError):  # a finished file is renamed as we look
                done = sum(f.stat().st_size for f in download_folder(source.name).glob("*")) / 1e6
                text = f"Downloading {source.title}: {done:.0f} of {source.megabytes} MB"
                bar.progress(min(done / source.megabytes, 1.0), text)
            time.sleep(0.2)
    finally:
        job.stop()
    place.empty()
    if job.failure:
        raise LabellerError(job.failure)
