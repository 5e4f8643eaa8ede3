"""The learner for small images: a compact network that also learns from the unlabelled pool."""

import copy

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from labeller.learning.augmentation import Warper, negatives_keep_their_class, random_warps
from labeller.learning.classifier import as_images
from labeller.learning.compact import Compact, are_aligned
from labeller.learning.lesson import Floats, Lesson, Memory, Progress
from labeller.learning.muon import Muon
from labeller.learning.scores import probabilities
from labeller.learning.self_training import NO_GUESSES, Guesses, guess
from labeller.learning.stepping import mixed_precision, repeat, with_room

BUDGETS = {"cpu": (150, 112), "mps": (300, 128), "cuda": (400, 256)}  # steps, and images a step
COLD_EPOCHS, WARM_EPOCHS = 10, 2  # the fewest passes over the labels, when there are very many
ADAM_RATE = 6e-3
YOUNG_RATE, OLD_RATE, YOUTH = 0.1, 0.015, 30_000  # Muon's rate halves after YOUTH images
SMOOTHING = 0.1
NEGATIVES = 0.4
CALM = 0.25  # the end of a round, over which augmentation fades out
BALANCE = 0.75  # 0 draws classes as often as they occur, and 1 draws them equally
REPEATS, LEAST_REAL, MOST_REAL = 20, 0.12, 0.4  # of labels in a round; their share of a batch


def fit(lesson: Lesson, device: torch.device, progress: Progress) -> Compact:
    guesses = NO_GUESSES
    if lesson.self_training:
        guesses = guess(lesson, _earlier_opinions(lesson, device, progress))
    steps, batch = BUDGETS[device.type]
    steps += steps // 2 if lesson.pixels.shape[-1] > 1 else 0  # colour images have more to learn
    steps = max(
        steps, (WARM_EPOCHS if lesson.memory else COLD_EPOCHS) * len(lesson.labelled) // batch
    )

    def attempt(size: int) -> Compact:
        model = _inherit(lesson).place(device).train()
        _train(model, lesson, guesses, steps * batch // size, size, progress)
        return model

    return with_room(attempt, batch)


def _train(
    model: Compact, lesson: Lesson, guesses: Guesses, steps: int, size: int, progress: Progress
) -> None:
    # All that differs from step to step is drawn now, so that a step needs nothing from the CPU.
    samples, targets, real = _batches(lesson, guesses, steps, size)
    used, rows = samples.unique(return_inverse=True)
    done = (torch.arange(steps) + 0.5) / steps
    paces = torch.minimum(done / 0.1, (1 - done) / 0.9)
    calm = ((1 - done) / CALM).clamp(max=1)[:, None]
    warps = random_warps(calm * torch.empty(steps, size).uniform_(0.6, 1.4))
    negative = torch.rand(steps, size) < calm * NEGATIVES * negatives_keep_their_class(lesson)
    plan = [rows, targets, warps, 1 - 2 * negative.float(), paces]

    # Doubtful guesses get a head of their own, which is thrown away. They then shape the features,
    # but only real labels say where one class ends (Chen et al., 2022).
    spare_head = copy.deepcopy(model.head) if real < size and not guesses.trusted else model.head
    device, matrices = model.age.device, model.matrices()
    everything = nn.ModuleList([model, spare_head])
    others = [each for each in everything.parameters() if all(each is not m for m in matrices)]
    age = max(model.age.item(), steps * size - YOUTH)  # a long round outgrows its youth
    muon, muon_rate = Muon(matrices), max(OLD_RATE, YOUNG_RATE / (1 + age / YOUTH))
    adam_rate = torch.zeros((), device=device)
    adam = torch.optim.AdamW(others, adam_rate, fused=True, capturable=device.type == "cuda")
    images = as_images(lesson.pixels[used.numpy()]).to(device)
    warp = Warper(images)

    def step(rows: Tensor, targets: Tensor, warps: Tensor, signs: Tensor, pace: Tensor) -> None:
        warped = warp(images[rows], warps)
        with mixed_precision(device):
            features = model.body(warped, signs)
            logits = torch.cat([model.head(features[:real]), spare_head(features[real:])])
        cross_entropy(logits.float(), targets, label_smoothing=SMOOTHING).backward()
        adam_rate.copy_(ADAM_RATE * pace)
        adam.step()
        muon.step(muon_rate * pace)
        everything.zero_grad()

    repeat(step, [column.to(device) for column in plan], progress)
    model.age += steps * size


def _batches(lesson: Lesson, guesses: Guesses, steps: int, size: int) -> tuple[Tensor, Tensor, int]:
    """Samples and targets, each steps x size, and how many lead each batch as real labels."""
    labelled = np.stack([lesson.labelled, lesson.targets])
    # Labels are among the guesses too: they alone speak for a class that has none.
    guessed = np.hstack([labelled, np.stack([guesses.samples, guesses.targets])])
    share = np.clip(REPEATS * len(lesson.labelled) / (steps * size), LEAST_REAL, MOST_REAL)
    real = round(size * max(share, labelled.size / guessed.size))
    parts = [_draw(labelled, steps, real), _draw(guessed, steps, size - real)]
    samples, targets = torch.cat(parts, dim=2)
    return samples, targets, real


def _draw(examples: NDArray[np.int64], steps: int, size: int) -> Tensor:
    """Evenly through columns of a sample and its target, with rare classes repeated."""
    weights = np.cumsum(np.bincount(examples[1])[examples[1]] ** -BALANCE)
    marks = (torch.randperm(steps * size).numpy() + torch.rand(()).item()) / (steps * size)
    drawn = examples[:, np.searchsorted(weights / weights[-1], marks)]
    return torch.from_numpy(drawn.reshape(2, steps, size))


def _inherit(lesson: Lesson) -> Compact:
    """The previous model, or a new one. Merged classes share their outputs' mean."""
    shape = lesson.pixels.shape[1:]
    if not (memory := lesson.memory):
        return Compact(
            shape, lesson.class_count, are_aligned(lesson.pixels[lesson.labelled[:1000]])
        )
    lineage = _lineage(memory, lesson.class_count)
    shares = lineage / lineage.sum(axis=1, keepdims=True).clip(min=1)
    head = {name: shares @ memory.weights[name] for name in ("head.weight", "head.bias")}
    return Compact.restore(shape, memory.weights | head)


def _earlier_opinions(lesson: Lesson, device: torch.device, progress: Progress) -> Floats | None:
    """The previous model's probabilities, samples x today's classes."""
    if not (memory := lesson.memory):
        return None
    logits = memory.logits
    if logits is None:
        earlier = Compact.restore(lesson.pixels.shape[1:], memory.weights)
        logits, _ = earlier.place(device).score(lesson.pixels, progress)
    return probabilities(logits).astype(np.float32) @ _lineage(memory, lesson.class_count).T


def _lineage(memory: Memory, class_count: int) -> Floats:
    """Today's classes x the previous model's outputs: 1 where one became the other."""
    lineage: Floats = (memory.heirs == np.arange(class_count)[:, None]).astype(np.float32)
    return lineage
