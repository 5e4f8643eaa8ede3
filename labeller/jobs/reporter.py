"""A background process's line to the app."""

import json
import os
import sys
import time
import traceback
from dataclasses import asdict, replace
from threading import Thread

from labeller.errors import LabellerError
from labeller.jobs.job import Report

INTERVAL = 0.2


class Reporter:
    """Repeats the latest report. When the app no longer listens, it ends the process."""

    def __init__(self) -> None:
        self.report = Report()
        # Standard output is kept for reports. What libraries print goes to standard error.
        self._pipe = os.dup(sys.stdout.fileno())
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        Thread(target=self._repeat, daemon=True).start()

    def progress(self, activity: str, fraction: float) -> None:
        self.report = replace(self.report, activity=activity, fraction=fraction)

    def rest(self) -> None:
        self.report = Report()

    def fail(self, error: Exception) -> None:
        if isinstance(error, LabellerError):
            self.report = Report(error=str(error))
        else:
            traceback.print_exception(error)
            self.report = Report(error=f"{type(error).__name__}: {error}"[:1000])
        self._send()

    def _repeat(self) -> None:
        while True:
            self._send()
            time.sleep(INTERVAL)

    def _send(self) -> None:
        try:
            os.write(self._pipe, json.dumps(asdict(self.report)).encode() + b"\n")
        except OSError:
            os._exit(0)
