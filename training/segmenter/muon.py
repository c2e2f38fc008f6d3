"""Muon for convolutions. PyTorch's own takes only matrices, in a type that is slow on CPUs."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.93
WEIGHT_DECAY = 0.02
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Roughly the matrix with all its singular values set to 1."""
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        factor = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, factor, matrix, beta=linear)
    return matrix


class Muon:
    def __init__(self, kernels: Iterable[Tensor]) -> None:
        self._momenta = [(kernel, torch.zeros_like(kernel)) for kernel in kernels]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for kernel, momentum in self._momenta:
            assert kernel.grad is not None
            momentum.lerp_(kernel.grad, 1 - MOMENTUM)
            ahead = kernel.grad.lerp(momentum, MOMENTUM)
            update = _orthogonal(ahead.reshape(len(kernel), -1)).view(kernel.shape)
            kernel.mul_(1 - rate * WEIGHT_DECAY).sub_(update, alpha=rate)
