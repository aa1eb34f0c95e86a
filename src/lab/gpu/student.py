"""Our network's error and its steps of training, as in lab/train."""

from dataclasses import dataclass

import torch
from torch import Tensor

from device import SLICE, TEAM, launch
from files import HIDDEN_ONE, KING_BUCKETS, OUTPUT_BUCKETS, PLACEMENTS, TALLIES, Network, quantised
from soap import Soap

RELATIONS = 4128
# The number of inputs, and so the one that pads a list.
NO_INPUT = RELATIONS + KING_BUCKETS * PLACEMENTS
SLOTS, RUN = 96, 256
OWN_KING = slice(5 * 64, 6 * 64)
# The teacher's centipawns for an output of 1.0, and the weight of the Huber loss.
SCALE, OUTPUT_WEIGHT = 185, 0.002
# The share of a batch that goes backward.
BACKWARD_SHARE = 3 / 8
EPSILON, DECAY, SECOND_PACE, TOP_PACE = 0.05, 1.0, 2.0, 4.0


@dataclass
class Hidden:
    """What the first layer makes of a batch."""

    lists: Tensor
    # Those of the second layer, from 0 to 127.
    inputs: Tensor
    steepness: Tensor
    buckets: Tensor


def error_and_slope(outputs: Tensor, centipawns: Tensor) -> tuple[Tensor, Tensor]:
    targets, predicted = centipawns / SCALE, outputs.sigmoid()
    miss = predicted - targets.sigmoid()
    slopes = 2 * miss * predicted * (1 - predicted) + OUTPUT_WEIGHT * (outputs - targets).clamp(-1, 1)
    return miss.square().mean(), slopes


def choose(slopes: Tensor) -> tuple[Tensor, Tensor]:
    """Priority sampling: the larger a slope, the likelier it goes backward, and their sum keeps its mean."""
    priorities = slopes.abs() / (1 - torch.rand_like(slopes))
    priorities, chosen = priorities.topk(int(len(slopes) * BACKWARD_SHARE), sorted=False)
    return chosen, slopes[chosen].abs().maximum(priorities.min()).copysign(slopes[chosen])


class Student:
    def __init__(self, network: Network) -> None:
        self.network, self.width, self.rate = network, network.common.shape[2], torch.zeros(())
        self.later = [it.requires_grad_() for it in (network.second, network.third, network.output)]
        narrow, is_relation = 127 / HIDDEN_ONE, torch.arange(network.common.shape[1])[:, None] > PLACEMENTS
        decays, limits = torch.where(is_relation, 0.1, 0.02), torch.where(is_relation, narrow, 1.98)
        self.optimisers = [
            Soap(network.common, 1, DECAY * decays, limits, EPSILON),
            Soap(network.by_king, 1, DECAY * 0.1, narrow, EPSILON),
            Soap(network.second, SECOND_PACE, DECAY * 0.05, 16, 1e-3),
            Soap(network.third, TOP_PACE, DECAY * 0.05, 16, 1e-3),
            Soap(network.output, TOP_PACE, DECAY * 0.05, 16, 1e-3),
        ]

    def rows(self) -> Tensor:
        """As the engine will have them, so that training makes up for the rounding."""
        common, by_king = ((it * HIDDEN_ONE).round_().short() for it in (self.network.common[0], self.network.by_king))
        shared, biases, relations = common.split([PLACEMENTS, 1, RELATIONS])
        return torch.cat([relations, (by_king + shared).flatten(0, 1), torch.zeros_like(biases), biases])

    def hidden(self, boards: Tensor) -> Hidden:
        count, length = len(boards), 2 * self.width + TALLIES
        it = Hidden(
            lists=torch.full((count, 2, SLOTS), NO_INPUT, dtype=torch.int16),
            inputs=torch.empty(count, length, dtype=torch.bfloat16),
            steepness=torch.empty(count, 2 * self.width, dtype=torch.uint8),
            buckets=torch.empty(count, dtype=torch.int64),
        )
        launch("decode_views", 2 * count, boards, SLOTS, it.lists, self.width, it.inputs, it.buckets)
        arguments = self.rows(), it.lists, SLOTS, NO_INPUT, length, it.inputs, it.steepness
        launch("activate_hidden", 2 * count * TEAM, *arguments, slices=self.width // SLICE)
        return it

    def outputs(self, inputs: Tensor, buckets: Tensor) -> Tensor:
        # One product for all buckets is faster than sorting by them.
        def weigh(signals: Tensor, weights: Tensor) -> Tensor:
            totals = (signals @ weights.transpose(0, 1).flatten(1)).view(len(signals), OUTPUT_BUCKETS, -1)
            return totals.gather(1, buckets.view(-1, 1, 1).expand(-1, 1, weights.shape[2])).flatten(1)

        second, third, output = self.later
        is_own = (buckets[:, None] == torch.arange(OUTPUT_BUCKETS)).float()
        weights, scales = quantised(second[:, :-1])
        sums = weigh(inputs, weights.bfloat16()) * (is_own @ scales[:, 0]) + is_own @ second[:, -1]
        signals = torch.cat([sums.relu(), sums.square().clamp(max=1)], 1)
        signals = torch.cat([sums, (weigh(signals, third[:, :-1]) + is_own @ third[:, -1]).relu()], 1)
        return (weigh(signals, output[:, :-1]) + is_own @ output[:, -1]).flatten()

    @torch.no_grad()
    def error(self, boards: Tensor, centipawns: Tensor) -> float:
        hidden = self.hidden(boards)
        return float(error_and_slope(self.outputs(hidden.inputs, hidden.buckets), centipawns)[0])

    def step(self, boards: Tensor, centipawns: Tensor) -> Tensor:
        """Returns the error before it."""
        with torch.no_grad():
            hidden = self.hidden(boards)
            error, slopes = error_and_slope(self.outputs(hidden.inputs, hidden.buckets), centipawns)
        chosen, slopes = choose(slopes)
        inputs = hidden.inputs[chosen].requires_grad_()
        outputs = self.outputs(inputs, hidden.buckets[chosen])
        by_inputs, *by_later = torch.autograd.grad(outputs, [inputs, *self.later], slopes)
        by_sums = by_inputs[:, :-TALLIES] * hidden.steepness[chosen]
        by_hidden = self.hidden_slopes(hidden.lists[chosen], by_sums)
        for optimiser, own in zip(self.optimisers, [*by_hidden, *by_later], strict=True):
            optimiser.slopes.copy_(own)
            optimiser.descend(self.rate)
        return error

    def hidden_slopes(self, lists: Tensor, by_sums: Tensor) -> tuple[Tensor, Tensor]:
        inputs, places = lists.flatten().sort()
        by_rows = torch.zeros(NO_INPUT, self.width)
        arguments = RUN, inputs, places.int() // SLOTS, NO_INPUT, by_sums, by_rows
        launch("sum_slopes", len(inputs) // RUN * TEAM, *arguments, slices=self.width // SLICE)
        by_king = by_rows[RELATIONS:].view(KING_BUCKETS, PLACEMENTS, -1)
        by_shared = by_king.sum(0)
        # Every view has one king of its own, just as it has the biases.
        return torch.cat([by_shared, by_shared[OWN_KING].sum(0, keepdim=True), by_rows[:RELATIONS]]), by_king
