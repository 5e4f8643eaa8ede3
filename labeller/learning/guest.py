"""A researcher's own torch module as a learner's network."""

import copy
from collections.abc import Callable

import torch
from torch import Tensor, nn

from labeller.errors import LabellerError
from labeller.learning.classifier import Classifier
from labeller.learning.networks import Standardise

Network = nn.Module | Callable[[], nn.Module]


class _RowMajor(nn.Module):
    """Our images are channels last in memory, which would break a module that calls view()."""

    def forward(self, images: Tensor) -> Tensor:
        return images.clone(memory_format=torch.contiguous_format)


class Guest(Classifier):
    """The module gets standardised images. Its features are what its last linear layer takes."""

    def __init__(self, network: Network, images: Tensor, class_count: int) -> None:
        module = copy.deepcopy(network) if isinstance(network, nn.Module) else network()
        body = nn.Sequential(Standardise(images), _RowMajor(), module).to(images.device).eval()
        called: list[nn.Module] = []
        linears = [layer for layer in module.modules() if isinstance(layer, nn.Linear)]
        hooks = [
            layer.register_forward_pre_hook(lambda m, _: called.append(m)) for layer in linears
        ]
        with torch.no_grad():
            shape = tuple(body(images[:1].float()).shape)
        for hook in hooks:
            hook.remove()
        if shape != (1, class_count):
            raise LabellerError(
                f"For one image of shape {tuple(images.shape[1:])} your module must give logits of "
                f"shape (1, {class_count}), not {shape}."
            )
        last = called[-1] if called else None
        if not isinstance(last, nn.Linear) or last.out_features != class_count:
            last = nn.Linear(class_count, class_count, bias=False).requires_grad_(False)
            nn.init.eye_(last.weight)  # with no linear head, the logits stand for the features
        super().__init__(body, last)

    def place(self, device: torch.device) -> "Guest":
        return self.to(device)

    def logits_and_features(self, images: Tensor) -> tuple[Tensor, Tensor]:
        taken: list[Tensor] = []
        with self.head.register_forward_pre_hook(lambda _, given: taken.append(given[0])):
            logits = self.body(images)
        return logits, taken[-1] if taken else logits
