"""The loss, and the choice of the samples that go through the backward pass."""

import torch
from torch import Tensor

# The sigmoids saturate for large leads, so a small Huber loss on the raw outputs is added.
HUBER_WEIGHT = 0.002


def mean_error(outputs: Tensor, targets: Tensor) -> Tensor:
    """The mean squared difference of the sigmoids. It is the figure that a run reports."""
    return (outputs.sigmoid() - targets.sigmoid()).square().mean()


def loss_gradients(outputs: Tensor, targets: Tensor) -> Tensor:
    """The derivative of each sample's loss with respect to its output."""
    predicted = outputs.sigmoid()
    error_gradients = 2 * (predicted - targets.sigmoid()) * predicted * (1 - predicted)
    return error_gradients + HUBER_WEIGHT * (outputs - targets).clamp(-1, 1)


def priority_sample(gradients: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Chooses samples, the likelier the larger their gradients, and returns them with gradients to use.

    The small gradients among them are raised to make up for those that are left out.
    """
    priorities, chosen = (gradients.abs() / (1 - torch.rand_like(gradients))).topk(count, sorted=False)
    kept = gradients[chosen]
    return chosen, kept.abs().maximum(priorities.min()).copysign(kept)
