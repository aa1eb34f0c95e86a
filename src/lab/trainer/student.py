"""Our network: its forward pass, its backward pass, and its steps of training."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from .dense import DenseLayer
from .device import launch
from .features import list_features
from .loss import loss_gradients, mean_error, priority_sample
from .pool import Batch
from .settings import Settings
from .shape import (
    ACTIVATION_ONE,
    OUTPUT_BUCKETS,
    OUTPUT_INPUTS,
    PADDING,
    PRODUCT_SHIFT,
    SECOND,
    SECOND_PADDING,
    TALLIES,
    THIRD,
    THIRD_INPUTS,
)
from .transformer import FeatureTransformer

# The first weights are uniform within these limits. The second layer's is divided by the root of the width.
SECOND_INITIAL_RANGE = 2
THIRD_INITIAL_RANGE = 0.3
OUTPUT_INITIAL_RANGE = 0.2
# Each neuron of the second layer is scaled so that its largest weight becomes this.
MAX_QUANTISED = 127
MIN_WEIGHT = 1e-9
# Products are rounded to the nearest integer.
PRODUCT_ROUNDING = 1 << (PRODUCT_SHIFT - 1)
# The kernels of the backward pass that work number by number give each thread so many.
NUMBERS_PER_THREAD = 8


class QuantisedLayer(NamedTuple):
    # Whole numbers that fit into a byte, though held as floats.
    weights: Tensor
    # What a weight of 1 stands for, for each neuron.
    units: Tensor
    biases: Tensor


class HeadInputs(NamedTuple):
    """What both kernels of the head take, in their order."""

    boards: Tensor
    totals: Tensor
    scales: Tensor
    biases: Tensor
    third_weights: Tensor
    output_weights: Tensor


@dataclass(frozen=True)
class ForwardPass:
    features: Tensor
    clipped_sums: Tensor
    # The second layer's inputs: the products, the tallies and the padding.
    activations: Tensor
    second: QuantisedLayer
    head_inputs: HeadInputs
    outputs: Tensor


def random_rows(rows: int, zero_rows: int, columns: int, limit: float) -> Tensor:
    return torch.cat([torch.empty(rows, columns).uniform_(-limit, limit), torch.zeros(zero_rows, columns)])


class Student:
    """The forward pass uses the rounded weights that the engine will, and the backward pass ignores the rounding.

    The gradients of the feature transformer are `HIDDEN_ONE` times the true ones, and those of the second layer
    `ACTIVATION_ONE` times. The optimisers divide by a gradient's size, so that does not matter.
    """

    def __init__(self, settings: Settings) -> None:
        width = settings.width
        self.settings = settings
        # The rate is a tensor, so that a captured CUDA graph sees it change.
        self.learning_rate = torch.zeros(())
        self.transformer = FeatureTransformer(settings)
        # The first neuron of the second layer starts with a straight path to the output.
        skip_weights = torch.eye(SECOND)[:, :1]
        self.output = DenseLayer(torch.cat([skip_weights, random_rows(THIRD, PADDING, 1, OUTPUT_INITIAL_RANGE)]), settings)
        second_weights = random_rows(width, TALLIES + SECOND_PADDING, SECOND, SECOND_INITIAL_RANGE / width**0.5)
        self.second = DenseLayer(second_weights, settings)
        self.third = DenseLayer(random_rows(THIRD_INPUTS, PADDING, THIRD, THIRD_INITIAL_RANGE), settings)
        self.dense_layers = [self.second, self.third, self.output]

    def quantised_second(self) -> QuantisedLayer:
        inputs = self.settings.width + TALLIES
        weights = self.second.weights()
        biases = weights[inputs].clone()
        weights[inputs:].zero_()
        units = weights.abs().amax(0).clamp(min=MIN_WEIGHT) / MAX_QUANTISED
        return QuantisedLayer((weights / units).round_(), units, biases)

    def forward(self, boards: Tensor) -> ForwardPass:
        count = len(boards)
        width = self.settings.width
        features = list_features(boards)
        clipped_sums = torch.empty(count, 2 * width, dtype=torch.uint8)
        activations = torch.empty(count, width + TALLIES + SECOND_PADDING, dtype=torch.int8)
        padding = activations[:, width + TALLIES :]
        padding.zero_()
        padding[:, 0].fill_(ACTIVATION_ONE)
        launch("write_tallies", 2 * count, boards, width, activations.shape[1], activations)
        self.transformer.tables.transform(features, PRODUCT_ROUNDING, activations, clipped_sums)

        second = self.quantised_second()
        # The fast product of integers wants its second matrix stored by columns.
        totals = torch._int_mm(activations, second.weights.T.char().contiguous().T)
        scales = second.units / ACTIVATION_ONE
        head_inputs = HeadInputs(boards, totals, scales, second.biases, self.third.weights(), self.output.weights())
        outputs = torch.empty(count)
        launch("run_head", count, *head_inputs, outputs)
        return ForwardPass(features, clipped_sums, activations, second, head_inputs, outputs)

    def backward(self, forward: ForwardPass, chosen: Tensor, gradients: Tensor) -> None:
        """Finds every weight's gradient, from the `gradients` of the `chosen` samples' outputs."""
        second_gradients = self.backward_head(forward, chosen, gradients)

        row_length = forward.activations.shape[1]
        second_inputs = torch.empty(len(chosen), row_length, dtype=torch.bfloat16)
        parts = row_length // NUMBERS_PER_THREAD
        launch("gather_activations", len(chosen) * parts, parts, chosen, forward.activations, second_inputs)
        self.second.backward(second_inputs, second_gradients)

        second_weights = (forward.second.weights * forward.second.units).bfloat16()
        activation_gradients = second_gradients @ second_weights.T
        # These are 8-bit floats. A last row of zeros fills the gaps when they are summed.
        sum_gradients = torch.empty(2 * len(chosen) + 1, self.settings.width, dtype=torch.uint8)
        sum_gradients[-1].zero_()
        launch(
            "backpropagate_products",
            sum_gradients[:-1].numel() // NUMBERS_PER_THREAD,
            chosen,
            forward.clipped_sums,
            self.settings.width,
            row_length,
            activation_gradients,
            sum_gradients,
        )
        self.transformer.backward(forward.features, chosen, sum_gradients)

    def backward_head(self, forward: ForwardPass, chosen: Tensor, gradients: Tensor) -> Tensor:
        """The backward pass of the last two layers. It returns the gradients of the second layer's sums."""
        count = len(chosen)
        second_gradients = torch.zeros(count, OUTPUT_BUCKETS * SECOND, dtype=torch.bfloat16)
        third_inputs = torch.empty(count, THIRD_INPUTS + PADDING, dtype=torch.bfloat16)
        third_gradients = torch.zeros(count, OUTPUT_BUCKETS * THIRD, dtype=torch.bfloat16)
        output_inputs = torch.empty(count, OUTPUT_INPUTS + PADDING, dtype=torch.bfloat16)
        output_gradients = torch.zeros(count, OUTPUT_BUCKETS, dtype=torch.bfloat16)
        results = (second_gradients, third_inputs, third_gradients, output_inputs, output_gradients)
        launch("backpropagate_head", count, chosen, gradients, *forward.head_inputs, *results)
        self.third.backward(third_inputs, third_gradients)
        self.output.backward(output_inputs, output_gradients)
        return second_gradients

    def targets(self, batch: Batch) -> Tensor:
        return batch.centipawns / self.settings.centipawns_per_output

    def error(self, batch: Batch) -> Tensor:
        return mean_error(self.forward(batch.boards).outputs, self.targets(batch))

    def step(self, batch: Batch) -> Tensor:
        """Learns from the batch, and returns the error that it had before."""
        forward = self.forward(batch.boards)
        targets = self.targets(batch)
        count = int(len(targets) * self.settings.backward_share)
        self.backward(forward, *priority_sample(loss_gradients(forward.outputs, targets), count))
        self.transformer.step(self.learning_rate)
        for layer in self.dense_layers:
            layer.step(self.learning_rate)
        return mean_error(forward.outputs, targets)

    def observe_gradients(self, step: int) -> None:
        """Lets SOAP's bases learn from the latest step. This branches on the CPU, so a CUDA graph cannot hold it."""
        self.transformer.parents.observe(step)
        for layer in self.dense_layers:
            layer.shared.observe(step)
            layer.own.observe(step)
