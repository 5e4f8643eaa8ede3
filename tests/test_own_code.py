"""A researcher's own strategy and network in `labeller.simulate`."""

import pytest
import torch
from torch import nn

from labeller import LabellerError, simulate

SMALL = {"start": 12, "step": 3, "budget": 15, "seeds": 1, "device": "cpu"}


class Tiny(nn.Module):
    def __init__(self, outputs=10):
        super().__init__()
        self.head, self.convolve = nn.Linear(128, outputs), nn.Conv2d(1, 2, 3)

    def forward(self, images):
        return self.head(self.convolve(images).relu().view(len(images), -1)).log_softmax(1)


def test_own_strategy_and_module(coded):
    seen = []

    def random(scores, count, rng):  # it must not be taken for the baseline
        seen.append((scores.features.shape, scores.sampled_logits(rng).shape))
        return scores.unlabelled[-count:]

    module = Tiny()
    before = module.head.weight.clone()
    options = {"learner": module, "strategies": [random], "data_dir": coded, **SMALL}
    experiment = simulate("mnist", **options)
    assert (experiment.plan.learner, experiment.plan.strategies) == ("tiny", ("own_random",))
    assert seen == [((200, 128), (200, 10))]
    assert experiment.chosen["sample"].tail(3).min() > 190
    assert experiment.curves["error"].iloc[-1] < 0.3
    assert torch.equal(module.head.weight, before)

    # The code may have been edited, so old results are never passed off as new.
    again = simulate("mnist", **options)
    assert (len(seen), again.folder == experiment.folder) == (2, False)
    assert simulate("mnist", **options, resume=True).folder == again.folder
    assert len(seen) == 2
    with pytest.raises(LabellerError, match="resume=True"):
        simulate("mnist", **options, out=again.folder)


def test_a_module_with_no_linear_layer(coded):
    def network():
        return nn.Sequential(nn.Conv2d(1, 10, 10), nn.Flatten())

    experiment = simulate(
        "mnist", learner=network, strategies="badge,bald", data_dir=coded, **SMALL
    )
    assert experiment.curves["error"].max() < 0.3


def test_a_module_with_the_wrong_outputs_is_told(coded):
    with pytest.raises(LabellerError, match=r"shape \(1, 10\), not \(1, 3\)"):
        simulate("mnist", learner=Tiny(3), data_dir=coded, **SMALL)
