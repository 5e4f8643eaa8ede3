"""What an image looks like, as numbers that need no training."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from labeller.learning.classifier import as_images
from labeller.learning.lesson import Pixels

DIRECTIONS = 8
CELLS = 7
COLOUR_WEIGHT = 0.15
BATCH = 256


def describe(pixels: Pixels) -> Tensor:
    """Images x numbers: edge directions by cell (after Dalal and Triggs, 2005), then colours."""
    batches = (pixels[start : start + BATCH] for start in range(0, len(pixels), BATCH))
    return torch.cat([_describe(as_images(batch).float()) for batch in batches])


def edges(images: Tensor) -> Tensor:
    """Images x directions x cells x cells, of unit length. A negative's directions are opposite."""
    grey = F.interpolate(images.mean(1, keepdim=True), (4 * CELLS, 4 * CELLS), mode="bilinear")
    grey = F.pad(grey, (1, 1, 1, 1), mode="replicate")
    across = grey[..., 1:-1, 2:] - grey[..., 1:-1, :-2]
    down = grey[..., 2:, 1:-1] - grey[..., :-2, 1:-1]
    angles = torch.arange(DIRECTIONS).view(1, -1, 1, 1) * (2 * math.pi / DIRECTIONS)
    along = (across * angles.cos()).addcmul_(down, angles.sin())
    along = along.sub_(across.hypot(down), alpha=0.7).relu_()
    # Each cell is a soft window, so that a small shift changes little.
    window = (torch.arange(4 * CELLS) - 4 * torch.arange(CELLS)[:, None] - 1.5).abs()
    window = (1 - window / 6).relu()
    cells = (window @ along @ window.T).sqrt()
    return F.normalize(cells.flatten(1)).view_as(cells)


def _describe(images: Tensor) -> Tensor:
    colours = F.adaptive_avg_pool2d(images, 4).flatten(1) / 64
    weight = COLOUR_WEIGHT / math.sqrt(colours.shape[1])
    return torch.cat([edges(images).flatten(1), weight * colours], dim=1)
