"""The `cnn` learner's network."""

import copy
import math
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from labeller.learning.classifier import Classifier
from labeller.learning.lesson import Pixels

GREY_WIDTH, COLOUR_WIDTH = 16, 24
FEATURES = 128
ALIGNED = 0.15  # of the pixels' variance, explained by position alone


class Block(nn.Module):
    """Convolution, batch norm and ReLU. It adds its input where that has the same shape."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: int = 3) -> None:
        super().__init__()
        self.convolve = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
        self.normalise: nn.Module = nn.BatchNorm2d(outputs)
        self.residual = inputs == outputs and stride == 1

    def forward(self, maps: Tensor) -> Tensor:
        changed: Tensor = self.normalise(self.convolve(maps)).relu_()
        return maps + changed if self.residual else changed


class Body(nn.Module):
    """Looks at each image's pattern with its tone taken out, and is told the tone at the end."""

    def __init__(self, shape: tuple[int, ...], aligned: bool) -> None:
        super().__init__()
        *sides, channels = shape
        wide = GREY_WIDTH if channels == 1 else COLOUR_WIDTH
        last = 3 * wide if aligned else 4 * wide
        halvings = max(2, math.ceil(math.log2(max(sides) / 4)))  # down to 4 x 4 at most
        self.blocks = nn.Sequential(
            Block(channels, wide, 2, size=5) if halvings > 2 else Block(channels, wide),
            Block(wide, 2 * wide, 2),
            Block(2 * wide, 2 * wide),
            Block(2 * wide, last, 2),
            *(Block(last, last, 2) for _ in range(halvings - 3)),
            *([] if aligned else [Block(last, last), nn.AdaptiveAvgPool2d(1)]),
        )
        places = math.prod(math.ceil(side / 2**halvings) for side in sides) if aligned else 1
        self.gather = nn.Linear(last * places, FEATURES, bias=False)
        self.normalise = nn.BatchNorm1d(FEATURES)
        self.tone = nn.Linear(2 * channels, FEATURES, bias=False)
        nn.init.zeros_(self.tone.weight)

    def forward(self, images: Tensor, signs: Tensor | float = 1) -> Tensor:
        """A sign of -1 makes an image's pattern negative, as an augmentation."""
        mean = images.mean((2, 3), keepdim=True)
        pattern = images - mean
        contrast = torch.linalg.vector_norm(pattern, dim=(2, 3)) / images[0, 0].numel() ** 0.5
        pattern = pattern * (signs / (contrast.mean(1) + 4)).view(-1, 1, 1, 1)
        maps = self.blocks(pattern.contiguous(memory_format=torch.channels_last))
        features = self.normalise(self.gather(maps.movedim(1, -1).flatten(1))).relu()
        tone = torch.cat([mean.flatten(1) / 64 - 2, contrast / 32 - 1], dim=1)
        found: Tensor = (features + self.tone(tone)).relu()
        return found


class Compact(Classifier):
    """For `aligned` images it keeps track of where things are. Otherwise it pools over places."""

    body: Body
    age: Tensor  # how many images it has trained on, over all rounds

    def __init__(self, shape: tuple[int, ...], class_count: int, aligned: bool) -> None:
        super().__init__(Body(shape, aligned), nn.Linear(FEATURES, class_count))
        self.register_buffer("aligned", torch.tensor(aligned))
        self.register_buffer("age", torch.zeros(()))

    @classmethod
    def restore(cls, shape: tuple[int, ...], weights: dict[str, NDArray[Any]]) -> Self:
        with torch.random.fork_rng(devices=[]):  # its first weights must not use up random numbers
            model = cls(shape, len(weights["head.bias"]), bool(weights["aligned"]))
        model.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
        return model

    def matrices(self) -> list[Tensor]:
        """The weights that a batch norm follows."""
        blocks = [block for block in self.modules() if isinstance(block, Block)]
        return [*(block.convolve.weight for block in blocks), self.body.gather.weight]

    def for_scoring(self) -> Self:
        """A copy with each convolution's batch norm folded into it."""
        quick = copy.deepcopy(self).eval()
        for block in list(quick.modules()):
            if isinstance(block, Block) and isinstance(block.normalise, nn.BatchNorm2d):
                block.convolve = fuse_conv_bn_eval(block.convolve, block.normalise)
                block.normalise = nn.Identity()
        return quick


def are_aligned(pixels: Pixels) -> bool:
    """Whether these images have their subjects in the same place, as scans and catalogues do."""
    patterns = pixels - pixels.mean(axis=(1, 2), keepdims=True, dtype=np.float32)
    explained = np.mean(patterns.mean(axis=0) ** 2) / (np.mean(patterns**2) + 1e-9)
    return bool(explained - 1 / len(pixels) > ALIGNED)  # chance alone explains 1 / n
