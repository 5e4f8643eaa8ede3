"""An experiment's folder: its plan, its finished rounds, and the files made from them."""

import json
import shutil
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from labeller.errors import LabellerError
from labeller.experiments.plan import ALL_LABELS, Plan
from labeller.experiments.savings import Saving, savings
from labeller.files import is_locked, read_json, replacing, write_json
from labeller.images.dataset import DataSet
from labeller.names import folder_name
from labeller.paths import home

FORMAT = 1
COLUMNS = ["strategy", "seed", "round", "labels", "error", "seconds"]
OUTPUTS = ("settings.json", "curves.csv", "chosen.csv", "curves.png", "runs")


@dataclass(frozen=True)
class Step:
    """One finished round of one run."""

    labels: int
    error: float
    seconds: float
    added: list[int]  # the samples that were labelled for this round
    classes: list[int]  # what the oracle answered for them
    chosen: list[int]  # the samples to label for the next round


class Experiment:
    """A simulation's results, finished or not. They are read afresh from `folder`."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._runs = self.folder / "runs"
        self.lock_file = self._runs / "lock"
        self.stop_file = self._runs / "stop"

    @classmethod
    def prepare(
        cls, plan: Plan, data: DataSet, out: Path | None = None, resume: bool = True
    ) -> "Experiment":
        """The experiment for this plan: new, or the one that is already there, to resume."""
        facts = {
            "sha256": data.digest(),
            "pool_size": len(data.pool),
            "test_size": len(data.test),
            "chance_error": 1 - np.bincount(data.test.classes).max() / len(data.test),
        }
        # The same plan on the same images gets the same folder, and so finds its work again.
        name = folder_name(f"{plan.source} {plan.learner}", json.dumps([asdict(plan), facts]))
        past = sorted(home("experiments").glob(f"{name}*/"))
        if past:
            name = past[-1].name if resume else f"{name}-{datetime.now(UTC):%Y%m%d%H%M%S%f}"
        experiment = cls(out or home("experiments") / name)
        earlier = experiment._earlier_record(plan)
        if earlier and not resume:
            raise LabellerError(
                f"{experiment.folder} holds results already. Pass resume=True if they are from the "
                "same code, or choose another folder."
            )
        if earlier.get("data", facts) != facts:
            raise LabellerError(
                f"The experiment in {experiment.folder} was begun on other images than these. "
                "Restore its data folder, or write to another folder."
            )
        started = datetime.now(UTC).isoformat(timespec="seconds")
        record = {
            "format": FORMAT,
            "started": started,
            **earlier,
            "plan": asdict(plan),
            "data": facts,
        }
        write_json(experiment.folder / "settings.json", record, indent=2)
        if experiment.folder.parent != home("experiments"):
            write_json(experiment._pointer, str(experiment.folder))
        return cls(experiment.folder)

    @classmethod
    def all(cls) -> list["Experiment"]:
        """Every experiment, wherever it was written, newest first."""
        root = home("experiments")
        folders = [*root.glob("*/"), *(Path(read_json(link)) for link in root.glob("[!.]*.json"))]
        found = [experiment for experiment in map(cls, folders) if experiment._is_readable()]
        return sorted(found, key=lambda experiment: experiment.started, reverse=True)

    @property
    def record(self) -> dict[str, Any]:
        """settings.json: the plan, the data and, once it has run, the versions."""
        record: dict[str, Any] = read_json(self.folder / "settings.json")
        return record

    @cached_property
    def plan(self) -> Plan:
        return Plan.from_json(self.record["plan"])

    @cached_property
    def started(self) -> datetime:
        return datetime.fromisoformat(self.record["started"])

    @property
    def curves(self) -> pd.DataFrame:
        """A row for each strategy, seed and round so far."""
        rows = [
            (strategy, seed, number, step.labels, step.error, step.seconds)
            for strategy, seed in self.plan.runs
            for number, step in enumerate(self.steps(strategy, seed), 1)
        ]
        return pd.DataFrame(rows, columns=COLUMNS)

    @property
    def chosen(self) -> pd.DataFrame:
        """A row for each label used: `sample` is its row in the pool, `label` its class's index."""
        rows = [
            (strategy, seed, number, *answer)
            for strategy, seed in self.plan.runs
            for number, step in enumerate(self.steps(strategy, seed), 1)
            for answer in zip(step.added, step.classes, strict=True)
        ]
        return pd.DataFrame(rows, columns=["strategy", "seed", "round", "sample", "label"])

    @property
    def all_labels_error(self) -> float | None:
        steps = self.steps(ALL_LABELS, 0)
        return steps[0].error if steps else None

    @property
    def fraction_done(self) -> float:
        done = len(self.curves) + (self.all_labels_error is not None)
        return done / (len(self.plan.runs) * len(self.plan.counts) + self.plan.all_labels)

    @property
    def is_running(self) -> bool:
        return is_locked(self.lock_file)

    def savings(self) -> list[Saving]:
        """Each strategy against random order, over the seeds that every strategy has finished."""
        curves = self.curves
        rounds = curves["seed"].map(curves["seed"].value_counts())
        whole = curves[rounds == len(self.plan.counts) * len(self.plan.strategies)]
        if whole.empty:
            return []
        data = self.record["data"]
        return savings(whole, data["test_size"], data["chance_error"])

    def lines(self) -> dict[str, float]:
        error = self.all_labels_error
        return {} if error is None else {f"All labels: {error:.2%}": error}

    def picture(self) -> bytes:
        from labeller.charts.curves import as_picture, error_chart

        curves = self.curves
        seeds = curves["seed"].nunique()
        subtitle = f"Mean and range of {seeds} seeds" if seeds > 1 else "One seed"
        return as_picture(error_chart(curves, self.lines()), self.plan.title, subtitle)

    def stop(self) -> None:
        """Asks the process that runs it, whichever that is, to stop. It can be resumed."""
        if self.is_running:
            self.stop_file.touch()

    def delete(self) -> None:
        """Takes it off the list. Its files go too, unless they are in a folder of the user's."""
        if self.is_running:
            raise LabellerError("This experiment is running. Stop it first.")
        if self.folder.parent == home("experiments"):
            shutil.rmtree(self.folder)
        self._pointer.unlink(missing_ok=True)

    def steps(self, strategy: str, seed: int) -> list[Step]:
        return [Step(**step) for step in read_json(self._run_file(strategy, seed), missing=[])]

    def save_steps(self, strategy: str, seed: int, steps: list[Step]) -> None:
        write_json(self._run_file(strategy, seed), [vars(step) for step in steps])
        self._write_table("curves.csv", self.curves)

    def note(self, **facts: Any) -> None:
        write_json(self.folder / "settings.json", {**self.record, **facts}, indent=2)

    def write_reports(self) -> None:
        if not (curves := self.curves).empty:
            self._write_table("curves.csv", curves)
            self._write_table("chosen.csv", self.chosen)
            with replacing(self.folder / "curves.png") as draft:
                draft.write_bytes(self.picture())

    def _earlier_record(self, plan: Plan) -> dict[str, Any]:
        """What is in the folder already, provided that carrying on would spoil nothing."""
        if not (taken := [name for name in OUTPUTS if (self.folder / name).exists()]):
            return {}
        if not self._is_readable():
            raise LabellerError(
                f"{self.folder} holds a {taken[0]} that is not from a simulation, and would be "
                "overwritten. Choose another folder."
            )
        if self.is_running:
            raise LabellerError(f"The experiment in {self.folder} is running already.")
        if not any(self._runs.glob("*.json")):
            return {}
        if conflicts := plan.conflicts_with(self.plan):
            raise LabellerError(
                f"{self.folder} holds an experiment with {', '.join(conflicts)}. "
                "Repeat its settings to resume it, or choose another folder."
            )
        return self.record

    def _is_readable(self) -> bool:
        """A folder of the user's may since have been removed, or put to another use."""
        try:
            return bool(self.plan and self.started)
        except (OSError, ValueError, TypeError, KeyError, LabellerError):
            return False

    def _write_table(self, name: str, table: pd.DataFrame) -> None:
        with replacing(self.folder / name) as draft:
            table.to_csv(draft, index=False)

    def weights_file(self, strategy: str, seed: int, number: int) -> Path:
        """Where an unfinished run keeps the model of its latest round."""
        return self._run_file(strategy, seed).with_suffix(f".{number}.safetensors")

    def _run_file(self, strategy: str, seed: int) -> Path:
        return self._runs / f"{strategy}-{seed}.json"

    @property
    def _pointer(self) -> Path:
        return home("experiments") / f"{folder_name(self.folder.name, str(self.folder))}.json"
