"""Keeps a worker alive for each project in use, and starts the app's simulations."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock, Thread
from time import monotonic, sleep

from labeller.jobs.job import Job, Report

IDLE_SECONDS = 600  # a worker that nobody has asked after for this long gives its memory back
SETTLED_SECONDS = 30  # a worker that lives this long has its earlier deaths forgiven
DEATHS_TO_WORRY = 3
PAUSE_SECONDS = 5


@dataclass
class _Worker:
    job: Job
    deaths: int = 0
    last_failure: str | None = None
    started: float = field(default_factory=monotonic)
    wanted: float = field(default_factory=monotonic)


class Supervisor:
    def __init__(self) -> None:
        self._workers: dict[Path, _Worker] = {}
        self.simulations: dict[Path, Job] = {}
        self._lock = Lock()
        self._reaper = Thread(target=self._dismiss_idle, daemon=True)

    def tend(self, project: Path) -> Report:
        """Starts or restarts the worker of this project's folder, and says what it is doing."""
        with self._lock:
            now, worker = monotonic(), self._workers.get(project)
            if worker is None:
                worker = _Worker(Job("train", str(project)))
            elif worker.job.running:
                if now - worker.started > SETTLED_SECONDS and not worker.job.report.activity:
                    worker.deaths = 0
            elif worker.deaths < DEATHS_TO_WORRY or now - worker.started > PAUSE_SECONDS:
                worker = _Worker(Job("train", str(project)), worker.deaths + 1, worker.job.failure)
            worker.wanted, self._workers[project] = now, worker
            if self._reaper.ident is None:
                self._reaper.start()

        report = worker.job.report if worker.job.running else Report()
        if worker.deaths >= DEATHS_TO_WORRY and not report.error:
            return replace(report, error=f"The worker keeps stopping. {worker.last_failure}")
        return report

    def dismiss(self, project: Path) -> None:
        with self._lock:
            if worker := self._workers.pop(project, None):
                worker.job.stop()

    def simulate(self, experiment: Path) -> None:
        """Starts or resumes the prepared experiment in this folder."""
        with self._lock:
            if experiment not in self.simulations or not self.simulations[experiment].running:
                self.simulations[experiment] = Job("simulate", str(experiment))

    def stop_all(self) -> None:
        with self._lock:
            for job in [*(w.job for w in self._workers.values()), *self.simulations.values()]:
                job.stop()

    def _dismiss_idle(self) -> None:
        while True:
            sleep(IDLE_SECONDS / 10)
            for project, worker in list(self._workers.items()):
                if monotonic() - worker.wanted > IDLE_SECONDS and not worker.job.report.activity:
                    self.dismiss(project)


supervisor = Supervisor()
