"""Which rows of the feature transformer share a parent.

A row's weights are its own plus its parent's, so a rare feature learns from those that are like it. The first
parents are the placements without a king bucket. The rest are numbered as they first occur in the order of rows.
"""

from functools import cache
from itertools import product

from .features import Threat, can_stand, threats
from .shape import KINDS, KING, KING_BUCKETS, PAWN_SQUARES, PAWNS, PIECES, PLACEMENTS, SQUARES

# The parent of a row which no position can have.
NO_PARENT = -1
# Every perspective has exactly one king of its own, so the one parent of all those rows serves as the biases.
BIAS_PARENT = KING * SQUARES

# The rows with equal keys share a parent. An impossible row has no key.
Key = tuple[int, ...] | None


def placement_parent(bucket: int, piece: int, square: int) -> int:
    king_square = bucket // 4 * 8 + bucket % 4
    if (piece == KING) != (square == king_square) or not can_stand(piece, square):
        return NO_PARENT
    return BIAS_PARENT if piece == KING else piece * SQUARES + square


def threat_key(threat: Threat) -> Key:
    # Two pieces of a kind attack each other, and only the attack from the greater square is a feature.
    is_duplicate = threat.attacker % KINDS == threat.victim % KINDS and threat.origin < threat.target
    if is_duplicate or not can_stand(threat.victim, threat.target):
        return None
    return (threat.attacker, threat.victim, threat.target // 2)


def pair_key(high: int, low: int) -> Key:
    is_near = abs(high % 8 - low % 8) <= 1
    is_one_square = high - low == PAWN_SQUARES
    return (high, low) if is_near and not is_one_square else None


@cache
def parents() -> list[int]:
    """The parent of each row."""
    placements = product(range(KING_BUCKETS), range(PIECES), range(SQUARES))
    found = [placement_parent(*placement) for placement in placements]
    keys = [threat_key(threat) for threat in threats()]
    keys += [pair_key(high, low) for high in range(PAWNS) for low in range(high)]
    numbers: dict[Key, int] = {}
    return found + [numbers.setdefault(key, PLACEMENTS + len(numbers)) if key else NO_PARENT for key in keys]
