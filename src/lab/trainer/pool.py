"""The pool of labelled positions.

A walker starts at a root, which is a position of a game, and makes random moves that the teacher scores.
Such a random walk is called a detour.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from .boards import RingBuffer, random_words
from .device import launch

# As in kernels/walk.cuh, where a walk is a score and a count of failures.
AT_ROOT = -1
WALK_WORDS = 2

# A scorer takes boards, and gives centipawns for the side to move.
Scorer = Callable[[Tensor], Tensor]


class Batch(NamedTuple):
    boards: Tensor
    centipawns: Tensor


class Pool:
    """The `roots` are the positions of games, from which detours begin."""

    def __init__(self, capacity: int, walkers: int, roots: RingBuffer, score: Scorer) -> None:
        self.ring = RingBuffer(capacity)
        self.centipawns = torch.empty(capacity, dtype=torch.int16)
        self.roots = roots
        self.score = score
        self.walkers = roots.random_boards(walkers)
        self.walks = torch.full((walkers, WALK_WORDS), AT_ROOT, dtype=torch.int32)

    def grow(self) -> None:
        """Every walker tries one move."""
        count = len(self.walkers)
        candidates = torch.empty_like(self.walkers)
        signs = torch.empty(count, dtype=torch.int32)
        launch("make_candidates", count, self.walkers, self.walks, random_words(count), candidates, signs)
        launch(
            "advance_walkers",
            count,
            self.walkers,
            self.walks,
            random_words(count),
            self.roots.random_boards(count),
            candidates,
            signs,
            self.score(candidates),
            len(self.ring.boards),
            self.ring.added,
            self.ring.boards,
            self.centipawns,
        )

    def sample(self, count: int) -> Batch:
        """A random batch, sorted so that similar boards are side by side."""
        indices = self.ring.random_indices(count)
        keys = torch.empty(count, dtype=torch.int16)
        launch("key_boards", count, self.ring.boards, indices, keys)
        indices = indices[keys.argsort()]
        return Batch(self.ring.boards[indices], self.centipawns[indices])
