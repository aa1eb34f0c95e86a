"""The optimiser SOAP (Vyas and others, 2024): AdamW in the eigenvectors of the gradients' covariance.

A layer's inputs are correlated, and so are the gradients of its neurons. Along the eigenvectors they are not,
so that each direction gets a step of the right size.
"""

import torch
from torch import Tensor

# Adam's decay rates, for the means of the gradients and for their variances.
BETA1 = 0.9
BETA2 = 0.99
EPSILON = 1e-20
# Directions whose gradients are smaller than this share of the mean size hardly move.
SIZE_FLOOR = 0.01
FIRST_BASIS_STEP = 64
# The share of the covariance that is kept after it has given a basis.
COVARIANCE_KEPT = 0.25
# Unused rows would have equal eigenvalues, on which the solver can fail. A ridge of about this size separates them.
RIDGE = 1e-9


class Basis:
    """The basis for a matrix's rows. Without a `period` it stays the plain one, as in AdamW."""

    def __init__(self, size: int, period: int | None) -> None:
        self.period = period
        self.due_step = FIRST_BASIS_STEP
        self.vectors = torch.eye(size)
        self.covariance = torch.zeros(size, size)

    def project(self, matrix: Tensor) -> Tensor:
        return self.vectors.T @ matrix if self.period else matrix

    def project_back(self, matrix: Tensor) -> Tensor:
        return self.vectors @ matrix if self.period else matrix

    def observe(self, step: int, gradient: Tensor, means: Tensor, variances: Tensor) -> None:
        """Adds to the covariance. When a new basis is due, it carries Adam's moments over to that."""
        if not self.period:
            return
        self.covariance.addmm_(gradient, gradient.T)
        if step < self.due_step:
            return
        # The covariance changes fastest at first, so the intervals start short.
        self.due_step += min(2 * step, self.period)
        covariance = self.covariance.double()
        mean_variance = covariance.trace() / len(covariance) + EPSILON
        ridge = torch.linspace(RIDGE, 2 * RIDGE, len(covariance)) * mean_variance
        try:
            vectors = torch.linalg.eigh(covariance + ridge.diag()).eigenvectors.float()
        except torch.linalg.LinAlgError:
            # The old basis is still valid, though it fits less well.
            return
        rotation = vectors.T @ self.vectors
        # A captured CUDA graph holds the addresses of these tensors, so they must change in place.
        means.copy_(rotation @ means)
        variances.copy_(rotation.square() @ variances)
        self.vectors.copy_(vectors)
        self.covariance *= COVARIANCE_KEPT


class Soap:
    """One matrix of weights, with a row for each input. Its owner fills in the `gradient` before each step."""

    def __init__(
        self,
        weights: Tensor,
        *,
        rate_factor: float,
        weight_decay: float,
        limit: float | Tensor,
        input_period: int | None,
        neuron_period: int | None,
    ) -> None:
        self.weights = weights
        self.rate_factor = rate_factor
        self.weight_decay = weight_decay
        self.limit = torch.as_tensor(limit)
        self.gradient = torch.zeros_like(weights)
        self.means = torch.zeros_like(weights)
        self.variances = torch.zeros_like(weights)
        self.input_basis = Basis(weights.shape[0], input_period)
        self.neuron_basis = Basis(weights.shape[1], neuron_period)

    def step(self, learning_rate: Tensor) -> None:
        projected = self.input_basis.project(self.neuron_basis.project(self.gradient.T).T)
        self.means.lerp_(projected, 1 - BETA1)
        self.variances.lerp_(projected.square(), 1 - BETA2)
        sizes = self.variances.sqrt()
        sizes += SIZE_FLOOR * sizes.mean() + EPSILON
        direction = self.input_basis.project_back(self.neuron_basis.project_back((self.means / sizes).T).T)
        direction.add_(self.weights, alpha=self.weight_decay)
        self.weights.addcmul_(direction, learning_rate, value=-self.rate_factor)
        self.weights.clamp_(-self.limit, self.limit)

    def observe(self, step: int) -> None:
        """Lets the bases learn from the latest gradient."""
        self.input_basis.observe(step, self.gradient, self.means, self.variances)
        self.neuron_basis.observe(step, self.gradient.T, self.means.T, self.variances.T)
