"""Random changes to whole batches, on the device. Nothing is ever mirrored."""

import torch
from torch import Tensor
from torch.nn import functional as F

from labeller.learning.appearance import DIRECTIONS, edges
from labeller.learning.classifier import as_images
from labeller.learning.lesson import Lesson

TURN, ZOOM, STRETCH, SHEAR, SHIFT = 0.26, 0.15, 0.12, 0.2, 0.15  # the most of each, either way
EVIDENCE = 1_000  # labels that are looked at, to judge negatives


def random_warps(strength: Tensor) -> Tensor:
    """An affine map (3 x 2) for each element of `strength`, where 0 is no change."""
    noise = (torch.rand(6, *strength.shape) * 2 - 1) * strength
    turn, width = TURN * noise[0], torch.exp(ZOOM * noise[1])
    height = width * torch.exp(STRETCH * noise[2])
    across = (width * turn.cos(), SHEAR * noise[3] - width * turn.sin(), SHIFT * noise[4])
    down = (height * turn.sin(), height * turn.cos(), SHIFT * noise[5])
    return torch.stack([torch.stack(across, -1), torch.stack(down, -1)], -1)


class Warper:
    """Applies one map to each image of a batch. The edge is repeated where the image runs out."""

    def __init__(self, images: Tensor) -> None:
        self._sides = images.shape[2:]
        down, across = ((2 * torch.arange(side) + 1) / side - 1 for side in self._sides)
        places = torch.cartesian_prod(down, across, torch.ones(1))[:, [1, 0, 2]]
        self._places = places.to(images.device)
        self._edge = places[-1, :2].to(images.device)

    def __call__(self, images: Tensor, warps: Tensor) -> Tensor:
        grid = (self._places @ warps).clamp(-self._edge, self._edge).view(-1, *self._sides, 2)
        return F.grid_sample(images.float(), grid, align_corners=False)


def negatives_keep_their_class(lesson: Lesson) -> bool:
    """Whether the labels show that light on dark means the same as dark on light.

    They do if many images are more like another's negative than like any image as it is, and
    such pairs agree in class nearly as often as ordinary nearest pairs.
    """
    cells = edges(as_images(lesson.pixels[lesson.labelled[:EVIDENCE]]).float())
    targets = torch.from_numpy(lesson.targets[:EVIDENCE])
    as_is, negative = (
        (cells.flatten(1) @ others.flatten(1).T).fill_diagonal_(-1).max(1)
        for others in (cells, cells.roll(DIRECTIONS // 2, 1))
    )
    closer = negative.values > as_is.values
    if closer.sum() < max(8, len(targets) // 5):
        return False
    chance = (torch.bincount(targets) / len(targets)).square().sum()
    crossed = (targets[negative.indices] == targets)[closer].float().mean() - chance
    ordinary = (targets[as_is.indices] == targets).float().mean() - chance
    return bool(crossed > 0.6 * ordinary > 0)
