"""The positions and the small networks that the tests share. Importing this puts the kernels on the CPU."""

import os
import random
import struct
from functools import cache

import chess
import torch
from torch import Tensor

import emulator
from trainer.boards import BOARD_WORDS
from trainer.settings import Settings
from trainer.shape import ROWS
from trainer.student import Student

emulator.install()

ENGINE = os.environ["ENGINE"]
LAB = os.environ["LAB"]
# Two slices, so that the grid's second axis is tested.
WIDTH = 256
PIECE_VALUES = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 300, chess.ROOK: 500, chess.QUEEN: 900}


@cache
def random_positions(count: int) -> list[chess.Board]:
    """Positions from every few plies of random games, which reach all buckets and promote often."""
    rng = random.Random(1)
    found: list[chess.Board] = []
    game = chess.Board()
    while len(found) < count:
        if game.is_game_over() or game.ply() > 300:
            game = chess.Board()
        game.push(rng.choice(list(game.legal_moves)))
        if rng.random() < 0.2:
            position = game.copy(stack=False)
            position.halfmove_clock = 0
            found.append(position)
    return found


def to_boards(positions: list[chess.Board]) -> Tensor:
    def words(position: chess.Board) -> tuple[int, ...]:
        seen = position if position.turn == chess.WHITE else position.mirror()
        kinds = [seen.pawns, seen.knights, seen.bishops, seen.rooks, seen.queens, seen.kings]
        sides = [seen.occupied_co[chess.WHITE], seen.occupied_co[chess.BLACK]]
        return struct.unpack(f"{BOARD_WORDS}q", struct.pack(f"{BOARD_WORDS}Q", *kinds, *sides))

    return torch.tensor([words(position) for position in positions])


def to_position(board: Tensor) -> chess.Board:
    """The board as a position with White on move."""
    *kinds, ours, _theirs = (word % 2**64 for word in board.tolist())
    position = chess.Board.empty()
    for kind, squares in zip(chess.PIECE_TYPES, kinds, strict=True):
        for square in chess.SquareSet(squares):
            position.set_piece_at(square, chess.Piece(kind, bool(ours >> square & 1)))
    return position


def score_material(boards: Tensor) -> Tensor:
    """Stands in for the teacher."""
    bits = boards[:, :, None] >> torch.arange(64) & 1
    *kinds, ours, theirs = bits.unbind(1)
    leads = [value * (kinds[kind - 1] * (ours - theirs)).sum(1) for kind, value in PIECE_VALUES.items()]
    return torch.stack(leads).sum(0).int()


def random_student() -> Student:
    """Every weight is random, also those that start at zero, so that a misplaced one shows."""
    torch.manual_seed(1)
    student = Student(Settings(width=WIDTH))
    transformer = student.transformer
    transformer.parents.weights += torch.empty_like(transformer.parents.weights).uniform_(-0.05, 0.05)
    transformer.own_weights.copy_(torch.empty(ROWS, WIDTH).uniform_(-0.05, 0.05))
    transformer.update_rows()
    for layer in student.dense_layers:
        layer.own.weights.uniform_(-0.1, 0.1)
    return student
