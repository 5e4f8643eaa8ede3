"""One run: round after round, with the data set's own labels as the person."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from labeller.experiments.experiment import Experiment, Step
from labeller.images.dataset import DataSet
from labeller.images.sources import source_named
from labeller.learning.atlas import Atlas
from labeller.learning.learners import Learner
from labeller.learning.lesson import Lesson, Memory, Progress, SampleIds
from labeller.learning.rounds import run_round
from labeller.learning.strategies import Strategy
from labeller.learning.weights import read_weights, write_weights


class Stopped(Exception):
    pass


@dataclass(frozen=True)
class Oracle:
    experiment: Experiment
    data: DataSet
    progress: Progress
    own_learner: Learner | None = None
    own_strategies: Mapping[str, Strategy] = field(default_factory=dict)

    def run(self, strategy: str, seed: int, counts: list[int]) -> None:
        """Carries on from the run's last finished round. `counts` are the rounds' labels."""
        experiment, pool = self.experiment, self.data.pool
        settings = experiment.plan.settings(strategy)
        classes = np.arange(len(source_named(experiment.plan.source).classes))
        everything = np.arange(len(pool))
        steps, atlas = experiment.steps(strategy, seed), Atlas(pool.pixels, everything)
        began = perf_counter() - (steps[-1].seconds if steps else 0)
        weights = read_weights(experiment.weights_file(strategy, seed, len(steps)))
        memory = Memory(weights, classes) if weights else None
        added = steps[-1].chosen if steps else _start(everything, seed, counts[0])

        def report(activity: str, fraction: float) -> None:
            if experiment.stop_file.exists():
                raise Stopped
            self.progress(f"{strategy}, seed {seed}, {counts[len(steps)]:,} labels", done)

        for number in range(len(steps) + 1, len(counts) + 1):
            done = experiment.fraction_done
            labelled = np.array([sample for step in steps for sample in step.added] + added)
            targets = pool.classes[labelled]  # the only place where true labels are read
            known = (labelled, targets, len(classes), np.setdiff1d(everything, labelled))
            lesson = Lesson(pool.pixels, atlas, *known, settings.self_training, memory)
            wanted = counts[min(number, len(counts) - 1)] - len(labelled)
            rng = np.random.default_rng([seed, number])
            own = (self.own_learner, self.own_strategies.get(strategy))
            result = run_round(lesson, settings, wanted, rng, report, *own)
            error = result.error(self.data.test.pixels, self.data.test.classes)

            memory = Memory(result.model.weights(), classes, result.scores.logits_at_hand)
            if wanted:
                write_weights(experiment.weights_file(strategy, seed, number), memory.weights)
            answers, chosen = targets[-len(added) :].tolist(), result.chosen.tolist()
            seconds = round(perf_counter() - began, 3)
            steps.append(Step(len(labelled), error, seconds, added, answers, chosen))
            experiment.save_steps(strategy, seed, steps)
            experiment.weights_file(strategy, seed, number - 1).unlink(missing_ok=True)
            added = chosen


def _start(samples: SampleIds, seed: int, count: int) -> list[int]:
    """Random, and the same for every strategy."""
    start: list[int] = np.random.default_rng(seed).permutation(samples)[:count].tolist()
    return start
