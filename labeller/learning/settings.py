"""What decides a round, in a project and in a simulation alike."""

import re
from dataclasses import dataclass

from labeller.errors import LabellerError, require_choice, require_count
from labeller.learning.learners import LEARNERS
from labeller.learning.strategies import STRATEGIES

DEVICES = ("auto", "cpu", "cuda", "mps")
LARGEST_ROUND = 100_000
COLDEST, HOTTEST = 0.01, 1000.0


@dataclass(frozen=True)
class Settings:
    learner: str = "cnn"
    strategy: str = "auto"
    temperature: float = 3.0
    round_size: int = 20
    device: str = "auto"
    self_training: bool = True

    def __post_init__(self) -> None:
        require_choice("learner", self.learner, LEARNERS)
        require_choice("strategy", self.strategy, STRATEGIES)
        require_count("The number of labels a round", self.round_size, LARGEST_ROUND)
        if not re.fullmatch(r"cuda:\d{1,2}", self.device):
            require_choice("device", self.device, DEVICES)
        if not COLDEST <= self.temperature <= HOTTEST:
            raise LabellerError(
                f"The temperature must be from {COLDEST:g} to {HOTTEST:g}, not {self.temperature}."
            )
