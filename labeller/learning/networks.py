"""The networks, as untrained classifiers."""

import torch
from torch import Tensor, nn

from labeller.learning.classifier import Classifier


class Standardise(nn.Module):
    """Gives each channel the mean 0 and the deviation 1, as measured on `images`."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, images: Tensor) -> None:
        super().__init__()
        deviation, mean = torch.std_mean(images.float(), dim=(0, 2, 3), keepdim=True)
        self.register_buffer("mean", mean)
        self.register_buffer("deviation", deviation.clamp(min=1))

    def forward(self, images: Tensor) -> Tensor:
        return (images - self.mean) / self.deviation


def lenet(images: Tensor, class_count: int) -> Classifier:
    """20C5-MP2-50C5-MP2-FC256 with dropout (after LeCun et al., 1998), sized for `images`."""
    _, channels, *sides = images.shape
    padding = 0 if min(sides) >= 16 else 2  # or tiny images would shrink to nothing
    height, width = (((side - 4 + 2 * padding) // 2 - 4 + 2 * padding) // 2 for side in sides)
    body = nn.Sequential(
        Standardise(images),
        nn.Conv2d(channels, 20, 5, padding=padding),
        nn.MaxPool2d(2),
        nn.ReLU(),
        nn.Conv2d(20, 50, 5, padding=padding),
        nn.MaxPool2d(2),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(50 * height * width, 256),
        nn.ReLU(),
        nn.Dropout(0.5),
    )
    return Classifier(body, nn.Linear(256, class_count))
