"""The network in plain PyTorch, so that autograd can differentiate it. Its features are found with python-chess."""

from functools import cache
from itertools import combinations

import chess
import torch
from torch import Tensor

from trainer.features import Threat, threats
from trainer.shape import (
    ACTIVATION_ONE,
    HIDDEN_ONE,
    KINDS,
    OUTPUT_BUCKETS,
    PAWN_SQUARES,
    PLACEMENTS,
    PRODUCT_SHIFT,
    SQUARES,
    TALLIES,
    THREAT_ROWS,
    WIDE_ROWS,
)
from trainer.student import Student


@cache
def threat_rows() -> dict[Threat, int]:
    return {threat: WIDE_ROWS + row for row, threat in enumerate(threats())}


def active_rows(position: chess.Board, viewer: chess.Color) -> list[int]:
    seen = position if viewer == chess.WHITE else position.mirror()
    if seen.kings & seen.occupied_co[chess.WHITE] & 0xF0F0F0F0F0F0F0F0:
        seen = seen.transform(chess.flip_horizontal)
    pieces = {at: KINDS * (not piece.color) + piece.piece_type - 1 for at, piece in seen.piece_map().items()}
    (king,) = seen.pieces(chess.KING, chess.WHITE)
    bucket = 4 * chess.square_rank(king) + chess.square_file(king)
    rows = [bucket * PLACEMENTS + piece * SQUARES + at for at, piece in pieces.items()]

    for origin, attacker in pieces.items():
        for target in seen.attacks(origin) & seen.occupied:
            threat = Threat(attacker, pieces[target], origin, target)
            is_duplicate = attacker % KINDS == pieces[target] % KINDS and origin < target
            if threat in threat_rows() and not is_duplicate:
                rows.append(threat_rows()[threat])

    pawns = sorted(pieces[at] // KINDS * PAWN_SQUARES + at - 8 for at in chess.SquareSet(seen.pawns))
    pairs = [(low, high) for low, high in combinations(pawns, 2) if abs(low % 8 - high % 8) <= 1]
    return rows + [WIDE_ROWS + THREAT_ROWS + high * (high - 1) // 2 + low for low, high in pairs]


def straight_through(exact: Tensor, rounded: Tensor) -> Tensor:
    """The value of `rounded`, with the gradient of `exact`."""
    return exact + (rounded - exact).detach()


def leaf(weights: Tensor) -> Tensor:
    return weights.clone().requires_grad_()


class Reference:
    """Computes a student's outputs from a copy of its weights."""

    def __init__(self, student: Student) -> None:
        self.student = student
        self.parents = leaf(student.transformer.parents.weights)
        self.own_rows = leaf(student.transformer.own_weights)
        self.shared = [leaf(layer.shared.weights) for layer in student.dense_layers]
        self.own = [leaf(layer.own.weights) for layer in student.dense_layers]

    def products(self, lists: list[list[int]]) -> Tensor:
        """The feature transformer's products for each list of rows, from 0 to 1."""
        rows = torch.tensor([row for rows in lists for row in rows])
        owners = torch.tensor([number for number, rows in enumerate(lists) for _ in rows])
        weights = (self.own_rows[rows] + self.parents[self.student.transformer.parent_of[rows]]) * HIDDEN_ONE
        weights = straight_through(weights, weights.round())
        sums = torch.zeros(len(lists), weights.shape[1]).index_add(0, owners, weights)
        sums = straight_through(sums, sums.round())
        # A sum that lies just on a limit counts as clipped.
        clipped = torch.where((sums > 0) & (sums < HIDDEN_ONE), sums, sums.detach().clamp(0, HIDDEN_ONE))
        products = clipped[:, 0::2] * clipped[:, 1::2] / 2**PRODUCT_SHIFT
        return straight_through(products, (products + 0.5).floor()) / ACTIVATION_ONE

    def dense(self, layer: int, inputs: Tensor, buckets: Tensor) -> Tensor:
        count = inputs.shape[1]
        all_weights = self.own[layer].unflatten(1, (OUTPUT_BUCKETS, -1)) + self.shared[layer][:, None]
        weights = all_weights[:count]
        if layer == 0:
            units = weights.abs().amax(0) / 127
            weights = straight_through(weights, (weights / units).round() * units)
        sums = torch.einsum("si,ibn->sbn", inputs, weights) + all_weights[count]
        return sums[torch.arange(len(inputs)), buckets]

    def outputs(self, positions: list[chess.Board], tallies: Tensor) -> Tensor:
        assert tallies.shape[1] == TALLIES
        lists = [
            active_rows(position, viewer) for position in positions for viewer in (position.turn, not position.turn)
        ]
        buckets = torch.tensor([(position.occupied.bit_count() - 2) // 4 for position in positions])
        products = self.products(lists).view(len(positions), -1)
        second = self.dense(0, torch.cat([products, tallies / ACTIVATION_ONE], 1), buckets)
        third = self.dense(1, torch.cat([second.relu(), second.square().clamp(max=1)], 1), buckets)
        return self.dense(2, torch.cat([second, third.relu()], 1), buckets).flatten()
