"""SOAP (Vyas and others, 2024): AdamW in the eigenvectors of the slopes' covariance.

Inputs go together, and so do the slopes of neurons. Along the eigenvectors they do not, so that
each direction gets a step of the right size.
"""

import torch
from torch import Tensor

MOMENTUM, VARIANCE_MEMORY = 0.9, 0.99
STEPS_PER_LOOK = 4
FIRST_TURN = 64


class Basis:
    """That of the rows of some matrices."""

    def __init__(self, matrices: int, rows: int) -> None:
        self.vectors, self.covariance = torch.eye(rows).repeat(matrices, 1, 1), torch.zeros(matrices, rows, rows)
        # A larger basis takes longer to find, and is found less often.
        self.due, self.period = FIRST_TURN, max(256, self.vectors.numel() // 2048)

    def adapt(self, step: int, slopes: Tensor, means: Tensor, variances: Tensor) -> None:
        self.covariance.baddbmm_(slopes, slopes.mT)
        if step >= self.due:
            # Unused rows would have equal eigenvalues, on which the solver can fail.
            ridge = torch.linspace(1e-9, 2e-9, len(self.vectors[0])).diag()
            vectors = torch.linalg.eigh(self.covariance.double() + ridge).eigenvectors.float()
            turn = vectors.mT @ self.vectors
            means.copy_(turn @ means)
            variances.copy_(turn.square() @ variances)
            self.vectors.copy_(vectors)
            self.covariance *= 0.5
            self.due += min(2 * step, self.period)


class Soap:
    """Moves a stack of matrices. Slopes that are much smaller than `epsilon` move nothing."""

    def __init__(self, weights: Tensor, pace: float, decay: float | Tensor, limit: float | Tensor, epsilon: float):
        self.weights, self.pace, self.decay, self.limit, self.epsilon = weights, pace, decay, limit, epsilon
        self.slopes, self.means, self.variances = (torch.zeros_like(weights) for _ in range(3))
        self.inputs, self.neurons = (Basis(len(weights), size) for size in weights.shape[1:])

    @torch.no_grad()
    def descend(self, rate: Tensor) -> None:
        turned = self.inputs.vectors.mT @ self.slopes @ self.neurons.vectors
        self.means.lerp_(turned, 1 - MOMENTUM)
        self.variances.lerp_(turned.square_(), 1 - VARIANCE_MEMORY)
        step = self.inputs.vectors @ (self.means / self.variances.sqrt().add_(self.epsilon)) @ self.neurons.vectors.mT
        self.weights.mul_(1 - rate * self.decay).addcmul_(step, rate, value=-self.pace).clamp_(-self.limit, self.limit)

    def adapt(self, step: int) -> None:
        if step % STEPS_PER_LOOK == 0:
            self.inputs.adapt(step, self.slopes, self.means, self.variances)
            self.neurons.adapt(step, self.slopes.mT, self.means.mT, self.variances.mT)
