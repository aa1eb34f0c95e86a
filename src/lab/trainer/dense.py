"""A dense layer of the student, with a matrix for each output bucket."""

import torch
from torch import Tensor

from .settings import Settings
from .shape import OUTPUT_BUCKETS
from .soap import Soap

# No weight, shared or own, grows beyond this.
LIMIT = 2.0
# A gradient is a small matrix summed over many samples, so the batch is split to give the whole GPU work.
BATCH_PARTS = 32


def make_optimiser(weights: Tensor, rate_factor: float, weight_decay: float, settings: Settings) -> Soap:
    return Soap(
        weights,
        rate_factor=rate_factor * settings.dense_rate_factor,
        weight_decay=weight_decay,
        limit=LIMIT,
        input_period=settings.dense_basis_period,
        neuron_period=settings.dense_basis_period,
    )


class DenseLayer:
    """A bucket's matrix is the sum of a shared one and its own. The biases are the row after the inputs'."""

    def __init__(self, initial_weights: Tensor, settings: Settings) -> None:
        inputs, neurons = initial_weights.shape
        own_weights = torch.zeros(inputs, OUTPUT_BUCKETS * neurons)
        self.shared = make_optimiser(initial_weights, 1, settings.shared_weight_decay, settings)
        self.own = make_optimiser(own_weights, settings.own_rate_factor, settings.own_weight_decay, settings)

    def weights(self) -> Tensor:
        """The matrices of all buckets, side by side."""
        return (self.own.weights.unflatten(1, (OUTPUT_BUCKETS, -1)) + self.shared.weights[:, None]).flatten(1)

    def backward(self, inputs: Tensor, sum_gradients: Tensor) -> None:
        """Finds the weights' gradients. Both arguments have a row for each sample."""
        parts = torch.bmm(inputs.unflatten(0, (BATCH_PARTS, -1)).mT, sum_gradients.unflatten(0, (BATCH_PARTS, -1)))
        torch.sum(parts, 0, dtype=torch.float32, out=self.own.gradient)
        torch.sum(self.own.gradient.unflatten(1, (OUTPUT_BUCKETS, -1)), 1, out=self.shared.gradient)

    def step(self, learning_rate: Tensor) -> None:
        self.own.step(learning_rate)
        self.shared.step(learning_rate)
