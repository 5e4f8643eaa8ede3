"""A background process, as the app sees it."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from threading import Thread

from labeller.paths import PACKAGE, home


@dataclass(frozen=True)
class Report:
    """What a job says of itself, as a line of JSON on its standard output."""

    activity: str | None = None
    fraction: float = 0
    error: str | None = None


class Job:
    """Runs a task of `labeller.jobs.__main__`. It ends with the app, however the app ends."""

    def __init__(self, task: str, argument: str) -> None:
        self.report = Report()
        self._process = subprocess.Popen(
            [sys.executable, "-m", "labeller.jobs", task, argument],
            cwd=PACKAGE.parent,  # so that it finds this very package, installed or not
            env={**os.environ, "LABELLER_HOME": str(home())},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        )
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def running(self) -> bool:
        return self._listener.is_alive()

    @property
    def failure(self) -> str | None:
        """Why it ended badly, if it did."""
        code = None if self.running else self._process.returncode
        if not code:
            return None
        hint = " The computer may have run out of memory." if code == -9 else ""
        return self.report.error or f"Its process ended with code {code}.{hint}"

    def stop(self) -> None:
        self._process.kill()  # safe at any moment: every write is all or nothing
        self._listener.join()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process:
            for line in self._process.stdout:
                self.report = Report(**json.loads(line))
