"""What every learner returns: one torch module from pixels to logits."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from labeller.files import replacing
from labeller.learning.lesson import Floats, Pixels, Progress, quietly

# On a CPU a batch should fit in the cache. A GPU wants enough to keep it busy.
CPU_BATCH, GPU_BATCH = 256, 4096


class Classifier(nn.Module):
    """Takes images x channels x height x width, with values from 0 to 255."""

    def __init__(self, body: nn.Module, width: int, class_count: int) -> None:
        super().__init__()
        self.body = body
        self.head = nn.Linear(width, class_count)

    def forward(self, images: Tensor) -> Tensor:
        logits: Tensor = self.head(self.body(images))
        return logits

    def place(self, device: torch.device) -> "Classifier":
        self.to(device=device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        return self

    @torch.inference_mode()
    def score(self, pixels: Pixels, progress: Progress = quietly) -> tuple[Floats, Floats]:
        """The logits and the features of each image."""
        self.eval()
        device = self.head.weight.device
        size = CPU_BATCH if device.type == "cpu" else GPU_BATCH
        features = torch.empty(len(pixels), self.head.in_features, device=device)
        for start in range(0, len(pixels), size):
            progress("Scoring", start / len(pixels))
            batch = as_images(pixels[start : start + size], device)
            features[start : start + size] = self.body(batch.float())
        return self.head(features).cpu().numpy(), features.cpu().numpy()

    def save(self, path: Path) -> None:
        weights = {name: value.cpu().contiguous() for name, value in self.state_dict().items()}
        with replacing(path) as draft:
            save_file(weights, draft)


def as_images(pixels: Pixels, device: torch.device) -> Tensor:
    """Bytes on the device, images x channels x height x width, channels last in memory."""
    return torch.from_numpy(np.array(pixels)).to(device).permute(0, 3, 1, 2)
