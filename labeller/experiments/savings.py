"""How many labels each strategy saved against random order. Noise is never called a saving."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import scipy

BASELINE = "random"
CERTAINTY = 0.95


@dataclass(frozen=True)
class Saving:
    strategy: str
    error: float  # at the end, as a mean over seeds
    outcome: Literal["baseline", "saved", "level", "lost"]
    needed: int | None  # labels to reach random's final error and stay there
    share: float  # of the labels that random needed; 0 unless the outcome is "saved"
    sentence: str


def savings(curves: pd.DataFrame, test_size: int, chance: float) -> list[Saving]:
    """Judges finished curves. `chance` is the error of always naming the commonest class."""
    tables = {
        str(strategy): rows.pivot(index="labels", columns="seed", values="error")
        for strategy, rows in curves.groupby("strategy", sort=False)
    }
    baseline = tables.pop(BASELINE, None)
    if baseline is None:
        return [
            Saving(name, _final(table), "level", None, 0, f"{_ending(name, table)}.")
            for name, table in tables.items()
        ]
    target = _final(baseline)
    learned = target < chance - 3 * np.sqrt(chance * (1 - chance) / test_size)
    doubt = "" if learned else ", which is no better than guessing"
    sentence = f"{_ending(BASELINE, baseline)}{doubt}."
    return [
        Saving(BASELINE, target, "baseline", _needed(baseline, target), 0, sentence),
        *(_judge(name, table, baseline, learned, test_size) for name, table in tables.items()),
    ]


def _judge(
    name: str, table: pd.DataFrame, baseline: pd.DataFrame, learned: bool, test_size: int
) -> Saving:
    error, target = _final(table), _final(baseline)
    needed, usual = _needed(table, target), _needed(baseline, target) or 0
    if needed is None:
        clear = _beyond_noise(table.iloc[-1], baseline.iloc[-1], test_size)
        how = "" if clear else ", by no more than the noise"
        sentence = f"{name} lost to random{how}: it ended at {error:.2%} against {target:.2%}."
        return Saving(name, error, "lost", None, 0, sentence)

    reached = f"{name} ended at {error:.2%} and reached random's {target:.2%} at {needed:,} labels"
    if not learned:
        sentence = f"{name} ended at {error:.2%}. With nothing learned, there is no saving."
    elif needed >= usual:
        sentence = f"{reached}. Random needed {usual:,}, so there is no saving."
    elif len(table.columns) == 1:
        sentence = f"{reached}, not {usual:,}. One seed may be lucky, so no saving is claimed."
    elif not _beyond_noise(baseline.loc[needed:].mean(), table.loc[needed:].mean(), test_size):
        sentence = f"{reached}. Its lead is within the noise, so no saving is claimed."
    else:
        share = 1 - needed / usual
        sentence = f"{reached}, not {usual:,}: {share:.0%} saved."
        return Saving(name, error, "saved", needed, share, sentence)
    return Saving(name, error, "level", needed, 0, sentence)


def _final(table: pd.DataFrame) -> float:
    return float(table.iloc[-1].mean())


def _ending(name: str, table: pd.DataFrame) -> str:
    return f"{name} ended at {_final(table):.2%} error with {table.index[-1]:,} labels"


def _needed(table: pd.DataFrame, target: float) -> int | None:
    """The first measured count from which the mean never again exceeds the target."""
    worst_from_here = table.mean(axis=1)[::-1].cummax()[::-1]
    reached = worst_from_here.index[worst_from_here <= target + 1e-12]
    return int(reached[0]) if len(reached) else None


def _beyond_noise(worse: "pd.Series[float]", better: "pd.Series[float]", test_size: int) -> bool:
    """Whether errors paired by seed differ by more than both the seeds and the test set explain."""
    gaps, seeds = worse - better, len(worse)
    variance = sum(error * (1 - error) for error in (worse.mean(), better.mean())) / test_size
    noise = scipy.stats.norm.ppf(CERTAINTY) * np.sqrt(variance / seeds)
    if seeds > 1:
        noise = max(noise, scipy.stats.t.ppf(CERTAINTY, seeds - 1) * gaps.std() / np.sqrt(seeds))
    return bool(gaps.mean() > noise)
