"""What a simulation is to do."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from labeller.errors import LabellerError, require_choice, require_count
from labeller.images.dataset import DataSet
from labeller.images.sources import source_named
from labeller.learning.settings import Settings
from labeller.learning.strategies import STRATEGIES

MOST_LABELS = 10_000_000
MOST_ROUNDS = 2_000
MOST_SEEDS = 1_000
ALL_LABELS = "all-labels"  # stands where a strategy's name would, for the run on the whole pool


@dataclass(frozen=True)
class Plan:
    source: str
    learner: str = Settings.learner
    strategies: tuple[str, ...] = ("random", Settings.strategy)
    start: int = 20
    step: int = 20
    budget: int = 200
    seeds: int = 3
    temperature: float = Settings.temperature
    device: str = Settings.device
    data_dir: str | None = None
    all_labels: bool = False
    self_training: bool = Settings.self_training
    own: tuple[
        str, ...
    ] = ()  # those of the learner and the strategies that are a researcher's code

    def __post_init__(self) -> None:
        source_named(self.source)
        require_count("The start", self.start, MOST_LABELS)
        require_count("The budget", self.budget, MOST_LABELS)
        require_count("The number of seeds", self.seeds, MOST_SEEDS)
        if not self.strategies:
            raise LabellerError("Name at least one strategy.")
        for strategy in self.strategies:
            require_choice("strategy", strategy, [*STRATEGIES, *self.own])
            self.settings(strategy)
        if self.budget < self.start:
            raise LabellerError(
                f"The budget of {self.budget:,} labels is less than the start of {self.start:,}. "
                "Raise the budget or lower the start."
            )
        if self.budget - self.start > MOST_ROUNDS * self.step:
            raise LabellerError(f"That is over {MOST_ROUNDS:,} rounds a run. Raise the step.")

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Plan":
        return cls(**{**fields, **{key: tuple(fields[key]) for key in ("strategies", "own")}})

    def settings(self, strategy: str) -> Settings:
        """Own code is not in the registries, so plain names stand in for it."""
        learner = "lenet" if self.learner in self.own else self.learner
        strategy = "random" if strategy in (*self.own, ALL_LABELS) else strategy
        options = (self.temperature, self.step, self.device, self.self_training)
        return Settings(learner, strategy, *options)

    def read_data(self) -> DataSet:
        data = source_named(self.source).read(self.data_folder)
        if self.budget > len(data.pool):
            raise LabellerError(
                f"The budget is {self.budget:,} labels, but the pool has {len(data.pool):,} images."
            )
        return data

    @property
    def data_folder(self) -> Path | None:
        return Path(self.data_dir) if self.data_dir else None

    @property
    def counts(self) -> list[int]:
        """The number of labels in each round of a run."""
        return [*range(self.start, self.budget, self.step), self.budget]

    @property
    def runs(self) -> list[tuple[str, int]]:
        """Strategy and seed. Seed by seed, so that a comparison is there early."""
        return [(strategy, seed) for seed in range(self.seeds) for strategy in self.strategies]

    @property
    def title(self) -> str:
        alone = self.learner == "cnn" and not self.self_training
        return f"{source_named(self.source).title} with {self.learner}" + " on labels alone" * alone

    def conflicts_with(self, earlier: "Plan") -> list[str]:
        """The earlier plan's settings that this one contradicts. More runs contradict nothing."""
        compatible = {
            "strategies": set(earlier.strategies) <= set(self.strategies),
            "seeds": earlier.seeds <= self.seeds,
            "all_labels": earlier.all_labels <= self.all_labels,
            "own": True,
            "data_dir": True,  # the images themselves are compared
        }
        return [
            f"{name} {','.join(value) if name == 'strategies' else value}"
            for name, value in asdict(earlier).items()
            if not compatible.get(name, value == getattr(self, name))
        ]
