"""The client's side of CECP, the Chess Engine Communication Protocol of XBoard."""

from __future__ import annotations

import re

import chess

from .failures import check
from .process import DEFAULT_TIMEOUT, Process
from .replies import FEATURE

_ON_BY_DEFAULT = {"analyze", "colors", "draw", "nps", "reuse", "sigint", "sigterm", "time"}


class Cecp:
    """A CECP client that honours the declared features and tracks the position."""

    def __init__(self, process: Process, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.process = process
        self.send = process.send
        self.features: dict[str, str] = {}
        self.options: list[str] = []
        self.board = chess.Board()
        self._pings = 0
        self._timeout = timeout

    def negotiate(self, version: int = 2, first_within: float | None = None) -> None:
        """Collect the features, without answering them."""
        self.send("xboard", f"protover {version}")
        while self.features.get("done") != "1":
            timeout = first_within if first_within and not self.features else self._timeout
            line = self.process.until("feature ", "feature done=1", timeout)[-1]
            for name, value in re.findall(FEATURE, line):
                self.features[name] = value.strip('"')
                if name == "option":
                    self.options.append(value.strip('"'))

    def accept_features(self) -> None:
        self.send(*(f"accepted {name}" for name in self.features))

    def has(self, feature: str) -> bool:
        return self.features.get(feature, "1" if feature in _ON_BY_DEFAULT else "0") == "1"

    def need(self, *features: str) -> None:
        for feature in features:
            check(self.has(feature), f"feature {feature} is not offered")

    def ping(self, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        """Return everything printed before the answer to a fresh ping."""
        self.need("ping")
        self._pings += 1
        self.send(f"ping {self._pings}")
        return self.process.until(rf"pong {self._pings}\s*$", f"pong {self._pings}", timeout)[:-1]

    def new_game(self, moves: str = "", fen: str = "", chess960: bool = False) -> None:
        """Set up a position in force mode, with pondering off and thinking output on."""
        self.send("new")
        if chess960:
            offered = self.features.get("variants", "").split(",")
            check("fischerandom" in offered, "variant fischerandom is not offered")
            self.send("variant fischerandom")
        self.send("force", "hard", "easy", "post")
        if self.has("ping"):
            self.ping(self._timeout)  # As xboard does; this also drops leftovers of the previous game.
        self.board = chess.Board(chess960=chess960)
        if fen:
            self.set_board(fen)
        self.play(moves)

    def set_board(self, fen: str) -> None:
        self.need("setboard")
        self.board.set_fen(fen)
        self.send(f"setboard {fen}")

    def set_clocks(self, own: int, opponent: int) -> None:
        if self.has("time"):
            self.send(f"time {own}", f"otim {opponent}")

    def move_command(self, text: str) -> str:
        return f"usermove {text}" if self.has("usermove") else text

    def notation(self, move: chess.Move) -> str:
        return self.board.san(move) if self.has("san") else self.board.xboard(move)

    def play(self, moves: str) -> None:
        """Send legal moves, given in coordinates, in the notation the engine asked for."""
        for text in moves.split():
            move = self.board.parse_uci(text)
            self.send(self.move_command(self.notation(move)))
            self.board.push(move)

    def take_back(self, command: str) -> None:
        self.send(command)
        for _ in range({"undo": 1, "remove": 2}[command]):
            self.board.pop()
