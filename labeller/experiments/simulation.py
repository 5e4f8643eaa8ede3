"""Runs a plan, with the data set's own labels as the person."""

import platform
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

import numpy as np
from filelock import FileLock, Timeout

import labeller
from labeller.errors import LabellerError
from labeller.experiments.experiment import Experiment, Step
from labeller.experiments.plan import ALL_LABELS, Plan
from labeller.images.dataset import DataSet
from labeller.images.sources import source_named
from labeller.learning.lesson import Lesson, Progress, quietly
from labeller.names import split_list
from labeller.paths import absolute


class _Stopped(Exception):
    pass


def simulate(
    source: str,
    *,
    learner: str = Plan.learner,
    strategies: str | Sequence[str] = Plan.strategies,
    start: int = Plan.start,
    step: int = Plan.step,
    budget: int = Plan.budget,
    seeds: int = Plan.seeds,
    temperature: float = Plan.temperature,
    device: str = Plan.device,
    data_dir: str | Path | None = None,
    all_labels: bool = False,
    out: str | Path | None = None,
    progress: Progress = quietly,
) -> Experiment:
    """Compares strategies on a labelled data set. The same call again resumes it.

    Each run starts from `start` labels and adds `step` a round, up to `budget`. With
    `all_labels`, one more model learns from the whole pool. Files go to `out`, or under
    LABELLER_HOME. `progress` hears a description and the fraction done.
    """
    names = split_list(strategies) if isinstance(strategies, str) else strategies
    plan = Plan(
        source_named(source).name,
        learner,
        tuple(dict.fromkeys(names)),
        start,
        step,
        budget,
        seeds,
        float(temperature),
        device,
        str(absolute(data_dir)) if data_dir else None,
        all_labels,
    )
    data = _checked_data(plan)
    experiment = Experiment.prepare(plan, data, absolute(out) if out else None)
    _run(experiment, data, progress)
    return experiment


def resume(experiment: Experiment, progress: Progress = quietly) -> None:
    """Runs whatever rounds of a prepared experiment are still to do."""
    data = _checked_data(experiment.plan)
    _run(Experiment.prepare(experiment.plan, data, experiment.folder), data, progress)


def _checked_data(plan: Plan) -> DataSet:
    from labeller.learning.devices import pick_device

    pick_device(plan.device)
    return plan.read_data()


def _run(experiment: Experiment, data: DataSet, progress: Progress) -> None:
    plan = experiment.plan
    runs = [(strategy, seed, plan.counts) for strategy, seed in plan.runs]
    runs += [(ALL_LABELS, 0, [len(data.pool)])] * plan.all_labels
    try:
        lock = FileLock(experiment.lock_file).acquire(timeout=1)  # outlasts another's quick look
    except Timeout:
        raise LabellerError(f"The experiment in {experiment.folder} is running already.") from None
    with lock, suppress(_Stopped):
        experiment.stop_file.unlink(missing_ok=True)
        _note_versions(experiment)
        try:
            for strategy, seed, counts in runs:
                _one_run(experiment, data, strategy, seed, counts, progress)
        finally:
            experiment.write_reports()


def _one_run(
    experiment: Experiment,
    data: DataSet,
    strategy: str,
    seed: int,
    counts: list[int],
    progress: Progress,
) -> None:
    from labeller.learning.rounds import run_round

    settings = experiment.plan.settings("random" if strategy == ALL_LABELS else strategy)
    class_count = len(source_named(experiment.plan.source).classes)
    everything = np.arange(len(data.pool))
    steps = experiment.steps(strategy, seed)
    began = perf_counter() - (steps[-1].seconds if steps else 0)

    def report(activity: str, fraction: float) -> None:
        if experiment.stop_file.exists():
            raise _Stopped
        progress(f"{strategy}, seed {seed}, {counts[len(steps)]:,} labels", done)

    for number in range(len(steps), len(counts)):
        done = experiment.fraction_done
        first = np.random.default_rng(seed).permutation(everything)[: counts[0]]
        added = steps[-1].chosen if steps else first.tolist()
        labelled = np.array([sample for step in steps for sample in step.added] + added)
        # The oracle: the only place where the pool's true labels are read.
        targets = data.pool.classes[labelled]
        unlabelled = np.setdiff1d(everything, labelled)
        lesson = Lesson(data.pool.pixels, labelled, targets, class_count, unlabelled)
        wanted = counts[min(number + 1, len(counts) - 1)] - len(labelled)

        result = run_round(
            lesson, settings, wanted, np.random.default_rng([seed, number, 1]), report
        )
        error = result.error(data.test.pixels, data.test.classes)
        seconds = round(perf_counter() - began, 3)
        answers = targets[-len(added) :].tolist()
        steps.append(Step(len(labelled), error, seconds, added, answers, result.chosen.tolist()))
        experiment.save_steps(strategy, seed, steps)


def _note_versions(experiment: Experiment) -> None:
    import torch

    from labeller.learning.devices import pick_device

    software = {
        "labeller": labeller.__version__,
        "python": platform.python_version(),
        **{package: version(package) for package in ("torch", "numpy")},
        "system": platform.platform(),
        "device": str(pick_device(experiment.plan.device)),
        "threads": torch.get_num_threads(),
    }
    known = experiment.record.get("versions", [])  # more than one, if it was resumed elsewhere
    experiment.note(versions=known if software in known else [*known, software])
