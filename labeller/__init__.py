"""Label images with active learning: answer only where the model is unsure."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from labeller.errors import LabellerError

if TYPE_CHECKING:
    from labeller.experiments.experiment import Experiment
    from labeller.experiments.simulation import simulate
    from labeller.learning.scores import Scores

__version__ = "0.1.0"
__all__ = ["Experiment", "LabellerError", "Scores", "simulate"]

# Imported on first use, so that the command line starts at once.
_LAZY = {
    "Experiment": "labeller.experiments.experiment",
    "Scores": "labeller.learning.scores",
    "simulate": "labeller.experiments.simulation",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'labeller' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
