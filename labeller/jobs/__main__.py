"""The entry of every background process: python -m labeller.jobs TASK ARGUMENT."""

import os
import signal
import sys
from pathlib import Path

from labeller.jobs.reporter import Reporter


def train(folder: str, reporter: Reporter) -> None:
    from labeller.jobs.worker import work

    work(Path(folder), reporter)


def simulate(folder: str, reporter: Reporter) -> None:
    from labeller.experiments.experiment import Experiment
    from labeller.experiments.simulation import carry_on

    carry_on(Experiment(folder), reporter.progress)


def download(source: str, reporter: Reporter) -> None:
    from labeller.images.sources import source_named

    source_named(source).fetch()


def main(task: str, argument: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app, and we follow it
    if sys.platform != "win32":
        os.nice(10)
    reporter = Reporter()
    try:
        {"train": train, "simulate": simulate, "download": download}[task](argument, reporter)
    except Exception as error:
        reporter.fail(error)
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
