"""The learner of the original experiment: a LeNet, from scratch, on the labelled images alone."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from labeller.learning.classifier import Classifier, as_images
from labeller.learning.lesson import Lesson, Progress
from labeller.learning.networks import lenet

BATCH = 64
EPOCHS = 12
FEWEST_STEPS = 300
PEAK_RATE = 3e-3


def fit(
    lesson: Lesson,
    device: torch.device,
    progress: Progress,
    network: Callable[[Tensor, int], Classifier] = lenet,
) -> Classifier:
    """The schedule is fixed beforehand, so no labels are spent on validation."""
    images = as_images(lesson.pixels[lesson.labelled]).to(device)
    targets = torch.from_numpy(lesson.targets).to(device)
    model = network(images, lesson.class_count).place(device).train()

    size = max(2, min(BATCH, len(images)))  # a batch norm needs two
    steps = max(FEWEST_STEPS, EPOCHS * len(images) // size)
    epochs = [torch.randperm(len(images)) for _ in range(math.ceil(steps * size / len(images)))]
    batches = torch.cat(epochs)[: steps * size].view(steps, size).to(device)

    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, total_steps=steps)
    for step, batch in enumerate(batches):
        progress("Training", step / steps)
        cross_entropy(model(images[batch].float()), targets[batch]).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return model
