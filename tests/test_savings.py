import numpy as np
import pandas as pd
import pytest

from labeller.experiments.savings import savings

COUNTS = [100, 200, 300, 400, 500]
RANDOM = [0.30, 0.20, 0.15, 0.12, 0.10]


def judge(errors, random=RANDOM, test_size=10_000, seeds=3):
    """Each curve is one row of errors, or a row for each seed."""
    rows = [
        (strategy, seed, labels, error)
        for strategy, curves in {"random": random, "ours": errors}.items()
        for seed, curve in enumerate(np.broadcast_to(curves, (seeds, 5)))
        for labels, error in zip(COUNTS, curve, strict=True)
    ]
    curves = pd.DataFrame(rows, columns=["strategy", "seed", "labels", "error"])
    return savings(curves, test_size, chance=0.9)[1]


def test_a_saving_is_counted_at_a_measured_round():
    saving = judge([0.30, 0.11, 0.08, 0.06, 0.05])
    assert (saving.outcome, saving.needed, saving.share) == ("saved", 300, pytest.approx(0.4))
    assert "300 labels, not 500: 40% saved" in saving.sentence


def test_one_seed_gives_the_count_but_claims_nothing():
    saving = judge([0.30, 0.11, 0.08, 0.06, 0.05], seeds=1)
    assert (saving.outcome, saving.needed, saving.share) == ("level", 300, 0)


def test_a_lucky_dip_does_not_count():
    assert judge([0.30, 0.09, 0.13, 0.07, 0.05]).needed == 400


def test_random_is_credited_with_its_own_plateau():
    saving = judge([0.3, 0.2, 0.1, 0.1, 0.1], random=[0.3, 0.1, 0.1, 0.1, 0.1])
    assert (saving.outcome, saving.share) == ("level", 0)


def test_a_loss_is_called_a_loss():
    saving = judge([0.30, 0.25, 0.20, 0.17, 0.15])
    assert (saving.outcome, saving.needed) == ("lost", None)
    assert saving.sentence == "ours lost to random: it ended at 15.00% against 10.00%."


def test_a_lead_on_a_tiny_test_set_is_noise():
    assert judge([0.30, 0.11, 0.08, 0.06, 0.05], test_size=30).outcome == "level"


@pytest.mark.parametrize(
    ("truth", "most"), [([0.9] * 5, 0.02), ([0.3, 0.12, 0.11, 0.105, 0.1], 0.08)]
)
def test_equal_strategies_seldom_get_a_saving(truth, most):
    rng = np.random.default_rng(0)
    trials = [rng.binomial(1000, truth, (2, 3, 5)) / 1000 for _ in range(150)]
    claims = [judge(ours, random, 1000).outcome == "saved" for ours, random in trials]
    assert np.mean(claims) <= most
