"""How threats are numbered, and the lists of a board's active features."""

from functools import cache
from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor

from .device import launch
from .shape import BISHOP, KINDS, KING, KNIGHT, PAWN, PIECES, QUEEN, ROOK, SQUARES

# The kinds on which an attack by each kind is a feature.
VICTIMS: dict[int, list[int]] = {
    PAWN: [KNIGHT, ROOK],
    KNIGHT: [PAWN, KNIGHT, BISHOP, ROOK, QUEEN],
    BISHOP: [PAWN, KNIGHT, BISHOP, ROOK],
    ROOK: [PAWN, KNIGHT, BISHOP, ROOK],
    QUEEN: [PAWN, KNIGHT, BISHOP, ROOK, QUEEN],
    KING: [],
}
# The size of `Features` in kernels/features.cuh, in 64-bit words.
FEATURES_WORDS = 48


class Threat(NamedTuple):
    attacker: int
    victim: int
    origin: int
    target: int


def can_stand(piece: int, square: int) -> bool:
    return piece % KINDS != PAWN or square // 8 not in (0, 7)


def attacks_on_empty_board(piece: int, origin: int, target: int) -> bool:
    ranks = target // 8 - origin // 8
    files = abs(target % 8 - origin % 8)
    forward = 1 if piece < KINDS else -1
    is_diagonal = abs(ranks) == files != 0
    is_straight = (ranks == 0) != (files == 0)
    by_kind = {
        PAWN: can_stand(piece, origin) and files == 1 and ranks == forward,
        KNIGHT: abs(ranks) * files == 2,
        BISHOP: is_diagonal,
        ROOK: is_straight,
        QUEEN: is_diagonal or is_straight,
        KING: max(abs(ranks), files) == 1,
    }
    return by_kind[piece % KINDS]


@cache
def threats() -> list[Threat]:
    """All threats, in the order of their rows."""
    found: list[Threat] = []
    for attacker in range(PIECES):
        lines = [line for line in product(range(SQUARES), range(SQUARES)) if attacks_on_empty_board(attacker, *line)]
        victims = [victim for victim in range(PIECES) if victim % KINDS in VICTIMS[attacker % KINDS]]
        found += [Threat(attacker, victim, *line) for victim in victims for line in lines]
    return found


@cache
def threat_layout() -> Tensor:
    """The `ThreatLayout` of kernels/features.cu."""
    first_rows: dict[tuple[int, int], int] = {}
    offsets = [0] * (PIECES * SQUARES * SQUARES)
    for row, threat in enumerate(threats()):
        first_row = first_rows.setdefault((threat.attacker, threat.victim), row)
        offsets[(threat.attacker * SQUARES + threat.origin) * SQUARES + threat.target] = row - first_row
    firsts = [first_rows.get(pieces, 0) for pieces in product(range(PIECES), range(PIECES))]
    return torch.tensor(firsts + offsets, dtype=torch.int32)


def list_features(boards: Tensor) -> Tensor:
    """Two lists for each board: that of the side to move, and that of the other side."""
    features = torch.empty(2 * len(boards), FEATURES_WORDS, dtype=torch.int64)
    launch("list_features", len(features), boards, threat_layout(), features)
    return features
