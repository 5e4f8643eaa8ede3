"""What every learner returns: one torch module from pixels to logits."""

from typing import Any, Self

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn

from labeller.learning.lesson import Floats, Pixels, Progress, quietly
from labeller.learning.stepping import with_room

# On a CPU a batch should fit in the cache. A GPU wants enough to keep it busy.
CPU_BATCH, GPU_BATCH = 512, 8192
DOUBT = 0.5  # the share of features that a sampled head goes without


class Classifier(nn.Module):
    """Takes images x channels x height x width, with values from 0 to 255."""

    def __init__(self, body: nn.Module, head: nn.Linear) -> None:
        super().__init__()
        self.body, self.head = body, head

    def forward(self, images: Tensor) -> Tensor:
        return self.logits_and_features(images)[0]

    def logits_and_features(self, images: Tensor) -> tuple[Tensor, Tensor]:
        features = self.body(images)
        return self.head(features), features

    def for_scoring(self) -> Self:
        return self.eval()

    def place(self, device: torch.device) -> Self:
        self.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        return self

    def score(self, pixels: Pixels, progress: Progress = quietly) -> tuple[Floats, Floats]:
        """The logits and the features of each image, in float32: strategies rank by tiny gaps."""
        quick, device = self.for_scoring(), self.head.weight.device

        @torch.inference_mode()
        def in_batches(size: int) -> tuple[Floats, Floats]:
            logits = np.empty((len(pixels), self.head.out_features), np.float32)
            features = np.empty((len(pixels), self.head.in_features), np.float32)
            for start in range(0, len(pixels), size):
                progress("Scoring", start / len(pixels))
                rows = slice(start, start + size)
                found = quick.logits_and_features(as_images(pixels[rows]).to(device).float())
                logits[rows], features[rows] = (each.cpu().numpy() for each in found)
            return logits, features

        return with_room(in_batches, CPU_BATCH if device.type == "cpu" else GPU_BATCH)

    def sample_logits(self, features: Floats, rng: Generator) -> Floats:
        """The logits under one random dropout of the head's inputs (Gal and Ghahramani, 2016)."""
        weight = self.head.weight.detach().cpu().numpy()
        bias = 0 if self.head.bias is None else self.head.bias.detach().cpu().numpy()
        kept = np.float32(1 / (1 - DOUBT)) * (rng.random(weight.shape[1:]) > DOUBT)
        logits: Floats = features @ (weight * kept).T + bias
        return logits

    def weights(self) -> dict[str, NDArray[Any]]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}


def as_images(pixels: Pixels) -> Tensor:
    """Bytes, images x channels x height x width, with the channels last in memory."""
    return torch.from_numpy(np.array(pixels)).permute(0, 3, 1, 2)
