"""The client's side of UCI."""

from __future__ import annotations

import chess

from .failures import IllegalMove
from .process import DEFAULT_TIMEOUT, Process


class Uci:
    """A UCI client that tracks the position."""

    def __init__(self, process: Process, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.process = process
        self.send = process.send
        self.board = chess.Board()
        self.send("uci")
        self.greeting = process.until("uciok", "uciok", timeout)

    def set_option(self, name: str, value: object) -> None:
        self.send(f"setoption name {name} value {value}")

    def ready(self, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        self.send("isready")
        return self.process.until("readyok", "readyok", timeout)

    def send_position(self, moves: str = "", fen: str = "") -> None:
        root = f"fen {fen}" if fen else "startpos"
        self.send(f"position {root} moves {moves}" if moves else f"position {root}")

    def position(self, moves: str = "", fen: str = "") -> None:
        """Send the position, and remember it for `expect_best_move`."""
        self.board = chess.Board(fen or chess.STARTING_FEN)
        for move in moves.split():
            self.board.push_uci(move)
        self.send_position(moves, fen)

    def until_best_move(self, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        return self.process.until(r"bestmove +\S", "bestmove", timeout)

    def expect_best_move(self, timeout: float = DEFAULT_TIMEOUT) -> chess.Move:
        text = self.until_best_move(timeout)[-1].split()[1]
        for move in self.board.legal_moves:
            if move.uci() == text:
                return move
        raise IllegalMove(f"{text} is not legal in {self.board.fen()}")
