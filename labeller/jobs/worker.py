"""The process that runs a project's rounds as they fall due."""

import time
from importlib import import_module
from pathlib import Path

from filelock import FileLock

from labeller.jobs.reporter import Reporter
from labeller.project.project import Project

POLL_SECONDS = 0.1
RETRY_SECONDS = 30


def work(folder: Path, reporter: Reporter) -> None:
    project = Project(folder)
    with FileLock(folder / "worker.lock"):
        import_module("labeller.learning.rounds")  # torch loads while the first labels are given
        while project.is_present:
            if not project.is_due():
                reporter.rest()
                time.sleep(POLL_SECONDS)
                continue
            settings = project.settings
            try:
                project.train(reporter.progress)
                reporter.rest()
            except Exception as error:
                reporter.fail(error)
                retry = time.monotonic() + RETRY_SECONDS
                while time.monotonic() < retry and project.settings == settings:
                    time.sleep(POLL_SECONDS)
