#!/usr/bin/env python3
"""A UCI player that grabs material one move deep and avoids hanging the piece that it moves."""

from __future__ import annotations

import random
import sys

import chess

VALUES = {None: 0, chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}


def gain(board: chess.Board, move: chess.Move) -> int:
    taken = chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)
    promoted = VALUES[move.promotion] - 1 if move.promotion else 0
    board.push(move)
    is_exposed = board.is_attacked_by(board.turn, move.to_square)
    hung = VALUES[board.piece_type_at(move.to_square)] if is_exposed else 0
    board.pop()
    return VALUES[taken] + promoted - hung


def main() -> None:
    board = chess.Board()
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("uciok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "fen", *words]:
                board = chess.Board(" ".join(words[:6]))
                for text in words[7:]:
                    board.push(chess.Move.from_uci(text))
            case ["go", *_]:
                best = max(list(board.legal_moves), key=lambda move: (gain(board, move), random.random()))
                print("bestmove", best.uci(), flush=True)


if __name__ == "__main__":
    main()
