import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from labeller import LabellerError, Scores
from labeller.learning import strategies
from labeller.learning.picking import spread_out
from labeller.learning.rounds import choose
from labeller.learning.strategies import REASONS, STRATEGIES

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES.values())


def make_scores(logits, features=None, labelled=(), temperature=3.0, wobble=1.0):
    logits = np.array(logits, np.float32)
    features = logits if features is None else np.array(features, np.float32)
    points = features / (np.linalg.norm(features, axis=1, keepdims=True) + 1e-9)
    return Scores(
        np.array(labelled, np.int64),
        np.setdiff1d(np.arange(len(logits)), labelled).astype(np.int64),
        logits.shape[1],
        temperature,
        lambda samples: points[samples],
        lambda: (logits, features),
        lambda _, rng: logits + wobble * rng.normal(size=logits.shape),
    )


def ask(strategy, scores, count, seed=0):
    with np.errstate(invalid="raise", divide="raise"):
        return choose(strategy, scores, count, np.random.default_rng(seed)).tolist()


@every_strategy
@settings(max_examples=25)
@given(
    size=st.integers(1, 60),
    classes=st.integers(2, 5),
    scale=st.sampled_from([0, 1e-3, 1, 1e4]),
    count=st.integers(0, 70),
    seed=st.integers(0, 99),
)
def test_the_contract(strategy, size, classes, scale, count, seed):
    rng = np.random.default_rng(seed)
    logits, features = (scale * rng.normal(size=(size, width)) for width in (classes, 7))
    labelled = rng.permutation(size)[: rng.integers(size + 1)]
    scores = make_scores(logits, features, labelled)
    chosen = ask(strategy, scores, count, seed)
    assert len(set(chosen)) == len(chosen) == min(count, size - len(labelled))
    assert set(chosen) <= set(range(size)) - set(labelled)
    assert chosen == ask(strategy, scores, count, seed)
    assert np.array_equal(scores.logits, logits.astype(np.float32))
    assert np.array_equal(scores.features, features.astype(np.float32))


@every_strategy
@pytest.mark.parametrize("labels", [0, 12])
def test_ten_copies_of_two(strategy, labels):
    scores = make_scores([[1, 0], [0, 2]] * 5 + [[3, 3]] * labels, labelled=range(10, 10 + labels))
    assert len(set(ask(strategy, scores, 6))) == 6
    assert sorted(ask(strategy, scores, 50)) == list(range(10))


def test_every_strategy_can_say_why():
    assert REASONS.keys() == STRATEGIES.keys()


def test_each_kind_of_doubt():
    logits = [[5, 5, -20, -20], [3, 0, 0, 0], [9, 0, 0, 0]]
    assert ask(strategies.confidence, make_scores(logits, temperature=1), 3) == [0, 1, 2]
    assert ask(strategies.confidence, make_scores(logits, temperature=3), 3) == [1, 0, 2]
    logits = [[5, 5, -20, -20], [0.5, 0, 0, 0], [9, 0, 0, 0]]
    assert ask(strategies.margin, make_scores(logits), 3) == [0, 1, 2]
    assert ask(strategies.entropy, make_scores(logits), 3) == [1, 0, 2]


def test_bald_wants_disagreement_and_not_mere_doubt():
    scores = make_scores([[0, 0], [1, 0]], wobble=np.array([[0], [5]]))
    assert ask(strategies.bald, scores, 1) == [1]


@pytest.mark.parametrize("strategy", [strategies.auto, strategies.badge, strategies.coverage])
@pytest.mark.parametrize("labels", [1, 20])
def test_a_batch_takes_one_from_each_group_of_look_alikes(strategy, labels):
    groups = np.repeat([0, 1, 2, 3], [40, 10, 5, labels])
    scores = make_scores(np.zeros((len(groups), 2)), np.eye(4)[groups], np.flatnonzero(groups == 3))
    assert sorted(groups[ask(strategy, scores, 3)]) == [0, 1, 2]


def test_badge_picks_what_whole_gradients_would():
    rng = np.random.default_rng(0)
    scores = make_scores(rng.normal(size=(80, 4)), rng.normal(size=(80, 6)))
    misses = softmax(scores.logits, axis=1) - np.eye(4)[scores.logits.argmax(axis=1)]
    whole = (misses[:, :, None] * scores.features[:, None]).reshape(80, -1)

    def distances(row):
        return np.square(whole - whole[row]).sum(axis=1)

    first = np.square(whole).sum(axis=1).argmax()
    expected = spread_out(distances, np.ones(80), first, 15, np.random.default_rng(0))
    assert ask(strategies.badge, scores, 15) == expected.tolist()


def test_badge_builds_no_gradients():
    rng = np.random.default_rng(0)
    scores = make_scores(rng.normal(size=(2000, 100)), rng.normal(size=(2000, 100)))
    tracemalloc.start()
    ask(strategies.badge, scores, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 100 * 100 * 4 / 5


@pytest.mark.parametrize("returned", [[1, 1], [0, 1], [1], [1, 9], [1.0, 2.0], None, [[1, 2]]])
def test_a_strategy_that_breaks_the_contract_is_told(returned):
    with pytest.raises(LabellerError, match="2 distinct ids"):
        ask(lambda *_: returned, make_scores(np.zeros((4, 2)), labelled=[0]), 2)
