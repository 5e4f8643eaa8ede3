"""A map of the pool by appearance alone. It helps most while labels are very few."""

from functools import cached_property

import numpy as np
import scipy
import torch
from torch import Tensor
from torch.nn.functional import normalize

from labeller.learning.appearance import describe
from labeller.learning.lesson import Floats, Pixels, SampleIds

SIZE = 12_000  # samples on the map, however large the pool
DIMENSIONS = 50
NEIGHBOURS = 10
REACH, HOPS = 0.99, 40


class Atlas:
    """A random part of the pool, each image joined to its nearest. It is drawn on first use."""

    def __init__(self, pixels: Pixels, eligible: SampleIds) -> None:
        self._pixels = pixels
        self.samples = np.sort(np.random.default_rng(0).permutation(eligible)[:SIZE])

    def rows(self, samples: SampleIds) -> SampleIds:
        """Where these samples are on the map. One that is not on it goes to its nearest."""
        rows = np.searchsorted(self.samples, samples).clip(max=len(self.samples) - 1)
        if (absent := self.samples[rows] != samples).any():
            points, mean, axes = self._space
            placed = normalize((describe(self._pixels[samples[absent]]) - mean) @ axes)
            rows[absent] = _nearest(placed, points, 1)[1][:, 0].numpy()
        return rows

    def spread(self, values: Floats) -> Floats:
        """Lets values, a row for each mapped sample, flow along the joins (Zhou et al., 2004)."""
        flowing, source = values, np.float32(1 - REACH) * values
        for _ in range(HOPS):
            flowing = self._joins @ flowing + source
        return flowing

    def appearance(self, samples: SampleIds) -> Floats:
        """Unit vectors, which are close for samples in the same cluster."""
        return self._clustered[self.rows(samples)]

    @cached_property
    def _space(self) -> tuple[Tensor, Tensor, Tensor]:
        """The mapped samples' points, and the centre and axes that gave them."""
        described = describe(self._pixels[self.samples])
        centred = described - (mean := described.mean(0))
        axes = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -DIMENSIONS:]
        return normalize(centred @ axes), mean, axes

    @cached_property
    def _joins(self) -> "scipy.sparse.csr_array[np.float32]":
        points = self._space[0]
        size, count = len(points), min(NEIGHBOURS + 1, len(points))
        likeness, others = _nearest(points, points, count)
        distance = (1 - likeness).clamp(min=1e-6)
        weights = torch.exp(-4 * distance / distance[:, -1:])
        weights[others == torch.arange(size)[:, None]] = 1e-6
        layout = (others.numpy().ravel(), np.arange(size + 1) * count)
        joins = scipy.sparse.csr_array((weights.numpy().ravel(), *layout), shape=(size, size))
        joins = joins + joins.T
        scale = joins.sum(axis=1) ** -0.5
        return scipy.sparse.csr_array(REACH * joins * scale * scale[:, None], dtype=np.float32)

    @cached_property
    def _clustered(self) -> Floats:
        return normalize(torch.from_numpy(self.spread(self._space[0].numpy()))).numpy()


def _nearest(queries: Tensor, points: Tensor, count: int) -> tuple[Tensor, Tensor]:
    found = [(batch @ points.T).topk(count) for batch in queries.split(256)]
    return torch.cat([each.values for each in found]), torch.cat([each.indices for each in found])
