"""Muon (Jordan et al., 2024): momentum, then every direction of the update made equally long."""

from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.8
ITERATIONS = 3


class Muon:
    """For weights that a batch norm follows. Their scale is free, so it is held fixed.

    Torch's own Muon takes no convolutions, and works in bfloat16, which most CPUs lack.
    """

    def __init__(self, weights: Sequence[Tensor]) -> None:
        self._weights = weights
        self._momenta = [torch.zeros_like(_matrix(weight)) for weight in weights]

    @torch.no_grad()
    def step(self, rate: Tensor) -> None:
        for weight, momentum in zip(self._weights, self._momenta, strict=True):
            assert weight.grad is not None
            gradient, matrix = _matrix(weight.grad), _matrix(weight)
            update = gradient.add(momentum.mul_(MOMENTUM).add_(gradient), alpha=MOMENTUM)
            matrix.mul_(len(matrix) ** 0.5 / matrix.norm())
            matrix.addcmul_(_orthogonalised(update), rate, value=-1)


def _matrix(weight: Tensor) -> Tensor:
    """A view of a channels-last convolution's weights, or a linear layer's, a row an output."""
    return weight.detach().movedim(1, -1).view(len(weight), -1)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps, which bring all singular values near to 1.

    They work on the small Gram matrix, and their product is applied to the wide matrix once.
    """
    matrix = matrix / (matrix.norm() + 1e-7)
    gram, product = matrix @ matrix.T, None
    for remaining in reversed(range(ITERATIONS)):
        factor = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        factor.diagonal().add_(3.4445)
        product = factor if product is None else factor @ product
        if remaining:
            gram = factor @ gram @ factor
    assert product is not None
    return product @ matrix
