"""Starts and resumes simulations."""

import platform
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from operator import index
from pathlib import Path
from typing import TypeVar

import torch
from filelock import FileLock, Timeout

import labeller
from labeller.errors import LabellerError
from labeller.experiments.experiment import Experiment
from labeller.experiments.oracle import Oracle, Stopped
from labeller.experiments.plan import ALL_LABELS, Plan
from labeller.images.dataset import DataSet
from labeller.images.sources import source_named
from labeller.learning.devices import pick_device
from labeller.learning.guest import Network
from labeller.learning.learners import LEARNERS, own_learner
from labeller.learning.lesson import Progress, quietly
from labeller.learning.strategies import STRATEGIES, Strategy
from labeller.names import split_list
from labeller.paths import absolute

Thing = TypeVar("Thing")


def simulate(
    source: str,
    *,
    learner: str | Network = Plan.learner,
    strategies: str | Sequence[str | Strategy] = Plan.strategies,
    start: int = Plan.start,
    step: int = Plan.step,
    budget: int = Plan.budget,
    seeds: int = Plan.seeds,
    temperature: float = Plan.temperature,
    self_training: bool = Plan.self_training,
    device: str = Plan.device,
    data_dir: str | Path | None = None,
    all_labels: bool = False,
    out: str | Path | None = None,
    resume: bool | None = None,
    progress: Progress = quietly,
) -> Experiment:
    """Compares strategies on a labelled data set.

    Each run starts from `start` labels and adds `step` a round, up to `budget`. With
    `all_labels`, one more model learns from the whole pool. Files go to `out`, or under
    LABELLER_HOME. `progress` hears a description and the fraction done.

    `learner` may be a torch module or a function that makes one, and a strategy may be a function.
    The same call again resumes the experiment, except with such code of your own, which may have
    changed since: say `resume=True` if it has not.
    """
    given = split_list(strategies) if isinstance(strategies, str) else strategies
    named = _named([given] if callable(given) else given, STRATEGIES)
    own_strategies = {name: code for name, code in named.items() if not isinstance(code, str)}
    [learner_name] = _named([learner], LEARNERS)
    plan = Plan(
        source_named(source).name,
        learner_name,
        tuple(named),
        index(start),  # NumPy's integers are welcome, but cannot be saved as JSON
        index(step),
        index(budget),
        index(seeds),
        float(temperature),
        device,
        str(absolute(data_dir)) if data_dir else None,
        all_labels,
        self_training,
        (*own_strategies, *[learner_name] * callable(learner)),
    )
    data = _checked_data(plan)
    folder = absolute(out) if out else None
    experiment = Experiment.prepare(plan, data, folder, not plan.own if resume is None else resume)
    fit = None if isinstance(learner, str) else own_learner(learner)
    _run(Oracle(experiment, data, progress, fit, own_strategies))
    return experiment


def carry_on(experiment: Experiment, progress: Progress = quietly) -> None:
    """Runs whatever rounds of a prepared experiment are still to do."""
    if experiment.plan.own:
        raise LabellerError("It uses your own code. Resume it from Python, with resume=True.")
    data = _checked_data(experiment.plan)
    _run(Oracle(Experiment.prepare(experiment.plan, data, experiment.folder), data, progress))


def _named(things: Sequence[Thing], registry: Mapping[str, object]) -> dict[str, Thing]:
    """Each thing by a name that is fit for a file. Own code never takes a name that is in use."""
    named: dict[str, Thing] = {}
    for thing in dict.fromkeys(things):
        if isinstance(thing, str):
            named[thing] = thing
            continue
        name = re.sub(r"\W", "", getattr(thing, "__name__", type(thing).__name__)).lower()[:60]
        while name in (*named, *registry):
            name = f"own_{name}"
        named[name] = thing
    return named


def _checked_data(plan: Plan) -> DataSet:
    pick_device(plan.device)
    return plan.read_data()


def _run(oracle: Oracle) -> None:
    experiment, plan = oracle.experiment, oracle.experiment.plan
    try:
        lock = FileLock(experiment.lock_file).acquire(timeout=1)  # outlasts another's quick look
    except Timeout:
        raise LabellerError(f"The experiment in {experiment.folder} is running already.") from None
    with lock, suppress(Stopped):
        experiment.stop_file.unlink(missing_ok=True)
        _note_versions(experiment)
        try:
            for strategy, seed in plan.runs:
                oracle.run(strategy, seed, plan.counts)
            if plan.all_labels:
                oracle.run(ALL_LABELS, 0, [len(oracle.data.pool)])
        finally:
            experiment.write_reports()


def _note_versions(experiment: Experiment) -> None:
    device = pick_device(experiment.plan.device)
    software = {
        "labeller": labeller.__version__,
        "python": platform.python_version(),
        **{package: version(package) for package in ("torch", "numpy")},
        "system": platform.platform(),
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else str(device),
        "threads": torch.get_num_threads(),
    }
    known = experiment.record.get("versions", [])  # more than one, if it was resumed elsewhere
    experiment.note(versions=known if software in known else [*known, software])
