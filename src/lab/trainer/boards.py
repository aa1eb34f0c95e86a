"""Boards on the GPU. Each is a row of a tensor, and a `Board` of kernels/board.cuh."""

import torch
from torch import Tensor

from .device import launch, upload
from .player import POSITION_BYTES

BOARD_WORDS = 8


def unpack(positions: bytes) -> Tensor:
    """Makes boards from the packed positions that `lab play` writes."""
    boards = torch.empty(len(positions) // POSITION_BYTES, BOARD_WORDS, dtype=torch.int64)
    launch("unpack_positions", len(boards), upload(positions, torch.uint8), boards)
    return boards


def random_words(count: int) -> Tensor:
    return torch.empty(count, dtype=torch.int64).random_()


class RingBuffer:
    """Holds the latest `capacity` boards. `added` counts all that were ever added."""

    def __init__(self, capacity: int) -> None:
        self.boards = torch.empty(capacity, BOARD_WORDS, dtype=torch.int64)
        # The count is a tensor, so that kernels can raise it and a captured CUDA graph sees it change.
        self.added = torch.zeros((), dtype=torch.int64)

    def add(self, boards: Tensor) -> None:
        self.boards[(self.added + torch.arange(len(boards))) % len(self.boards)] = boards
        self.added += len(boards)

    def clear(self) -> None:
        self.added.zero_()

    def random_indices(self, count: int) -> Tensor:
        return random_words(count) % self.added.clamp(max=len(self.boards))

    def random_boards(self, count: int) -> Tensor:
        return self.boards[self.random_indices(count)]
