"""The process that runs a project's rounds as they fall due."""

import time
from pathlib import Path

from filelock import FileLock

from labeller.jobs.reporter import Reporter
from labeller.project.project import Project

POLL_SECONDS = 0.1
RETRY_SECONDS = 30


def work(folder: Path, reporter: Reporter) -> None:
    project = Project(folder)
    with FileLock(folder / "worker.lock"):
        while project.is_present:
            settings = project.settings
            try:
                if project.is_due():
                    reporter.progress("Training", 0)
                    project.train(reporter.progress)
                else:
                    project.open_queue()  # the first call also loads torch, ahead of any round
                    time.sleep(POLL_SECONDS)
                reporter.rest()
            except Exception as error:
                reporter.fail(error)
                retry = time.monotonic() + RETRY_SECONDS
                while time.monotonic() < retry and project.settings == settings:
                    time.sleep(POLL_SECONDS)
