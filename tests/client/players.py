"""An engine as one side of whole games, in either protocol. It ponders as under a GUI."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import chess

from .cecp import Cecp
from .clocks import TimeControl
from .failures import Refusal, Resignation, check
from .process import Process
from .replies import ILLEGAL, MOVE, RESIGN, RESULT, forbid, legal_move, matching, move_text, thinking
from .uci import Uci

HANG_TIMEOUT = 20.0
"""Seconds after which an engine that is off the clock counts as hung."""

_CECP_MATE = 100_000
_UCI_SCORE = re.compile(r"info .*?\bscore (cp|mate) (-?\d+)(?:.*? pv (.*))?")


@dataclass(frozen=True)
class Setup:
    """How an engine is to play. `nodes` replaces the clock, in UCI only."""

    control: TimeControl
    hash_mb: int
    threads: int = 1
    ponders: bool = False
    nodes: int | None = None
    options: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Variation:
    """A reported line. Its score is for the side on move, in centipawns or in moves to mate."""

    score: int
    is_mate: bool
    moves: list[str]


def is_claimable(board: chess.Board) -> bool:
    return board.halfmove_clock >= 100 or (board.halfmove_clock >= 8 and board.is_repetition(3))


class Player(ABC):
    """An engine that plays whole games. Clocks are in seconds and indexed by colour."""

    def __init__(self, process: Process, setup: Setup) -> None:
        self.process = process
        self.setup = setup
        self.last_search: list[str] = []

    @abstractmethod
    def new_game(self, board: chess.Board) -> None: ...

    @abstractmethod
    def think(self, board: chess.Board, clocks: Sequence[float], moves_to_go: int, timeout: float) -> str:
        """Return the engine's move as it wrote it."""

    @abstractmethod
    def variations(self) -> list[Variation]:
        """Return what the last search reported."""

    @abstractmethod
    def after_move(self, board: chess.Board, clocks: Sequence[float], moves_to_go: int) -> None:
        """The engine's move is on the board, and the opponent's clock is about to start."""

    @abstractmethod
    def finish(self, board: chess.Board) -> None:
        """End a game that was played out, and check that the engine's last output agrees with it."""


class UciPlayer(Player):
    def __init__(self, process: Process, setup: Setup) -> None:
        super().__init__(process, setup)
        self._client = Uci(process, HANG_TIMEOUT)
        self._client.set_option("Hash", setup.hash_mb)
        if setup.threads > 1:
            self._client.set_option("Threads", setup.threads)
        if setup.ponders:
            self._client.set_option("Ponder", "true")
        for name, value in setup.options.items():
            self._client.set_option(name, value)
        self._is_chess960 = False
        self._start = chess.STARTING_FEN
        self._ponder_move: chess.Move | None = None

    def new_game(self, board: chess.Board) -> None:
        if board.chess960 != self._is_chess960:
            self._client.set_option("UCI_Chess960", str(board.chess960).lower())
        self._is_chess960 = board.chess960
        self._start = board.fen()
        self._client.send("ucinewgame")
        self._client.ready(HANG_TIMEOUT)

    def think(self, board: chess.Board, clocks: Sequence[float], moves_to_go: int, timeout: float) -> str:
        if self._ponder_move and self._ponder_move == board.peek():
            self._ponder_move = None
            self._client.send("ponderhit")
        else:
            self._stop_pondering()
            self._go("go", board.move_stack, clocks, moves_to_go)
        self.last_search = self._client.until_best_move(timeout)
        return self.last_search[-1].split()[1]

    def variations(self) -> list[Variation]:
        reports = filter(None, map(_UCI_SCORE.match, self.last_search))
        return [Variation(int(found[2]), found[1] == "mate", (found[3] or "").split()) for found in reports]

    def after_move(self, board: chess.Board, clocks: Sequence[float], moves_to_go: int) -> None:
        answer = self.last_search[-1].split()
        reply = legal_move(board, answer[3]) if len(answer) == 4 else None
        if reply and self.setup.ponders:
            self._ponder_move = reply
            self._go("go ponder", [*board.move_stack, reply], clocks, moves_to_go)

    def finish(self, board: chess.Board) -> None:
        self._stop_pondering()
        forbid("bestmove", self._client.ready(HANG_TIMEOUT), "a bestmove without a go")

    def _go(self, command: str, moves: list[chess.Move], clocks: Sequence[float], moves_to_go: int) -> None:
        black, white, increment = (int(1000 * seconds) for seconds in [*clocks, self.setup.control.increment])
        period = f" movestogo {moves_to_go}" if moves_to_go else ""
        clock = f"wtime {white} btime {black} winc {increment} binc {increment}{period}"
        self._client.send_position(" ".join(move.uci() for move in moves), self._start)
        self._client.send(f"{command} nodes {self.setup.nodes}" if self.setup.nodes else f"{command} {clock}")

    def _stop_pondering(self) -> None:
        if self._ponder_move:
            self._ponder_move = None
            self._client.send("stop")
            self._client.until_best_move(HANG_TIMEOUT)


class XboardPlayer(Player):
    """Needs the features `setboard` and `ping`."""

    def __init__(self, process: Process, setup: Setup) -> None:
        super().__init__(process, setup)
        self._client = client = Cecp(process, timeout=HANG_TIMEOUT)
        client.negotiate()
        client.accept_features()
        if client.has("memory"):
            client.send(f"memory {setup.hash_mb}")
        if client.has("smp"):
            client.send(f"cores {setup.threads}")
        client.send(*(f"option {name}={value}" for name, value in setup.options.items()))
        self._is_playing = False

    def new_game(self, board: chess.Board) -> None:
        control = self.setup.control
        minutes, seconds = divmod(control.base, 60)
        self._client.new_game(fen=board.fen(), chess960=board.chess960)
        self._client.send(f"level {control.moves} {minutes:g}:{seconds:02g} {control.increment:g}")
        self._client.send("hard" if self.setup.ponders else "easy")
        self._client.ping(HANG_TIMEOUT)
        self._is_playing = False

    def think(self, board: chess.Board, clocks: Sequence[float], moves_to_go: int, timeout: float) -> str:
        client = self._client
        client.set_clocks(int(100 * clocks[board.turn]), int(100 * clocks[not board.turn]))
        if board.move_stack:
            client.play(board.peek().uci())
        if not self._is_playing:
            self._is_playing = True
            client.send("go")
        self.last_search = self.process.until(f"{MOVE}|{ILLEGAL}|{RESIGN}|.*resigns", "a move", timeout)
        last = self.last_search[-1]
        if not re.match(MOVE, last):
            raise Refusal(last) if re.match(ILLEGAL, last) else Resignation(last)
        text = move_text(last)
        client.board.push(legal_move(client.board, text))
        return text

    def variations(self) -> list[Variation]:
        found = []
        for report in thinking(self.last_search):
            is_mate = abs(report.score) >= _CECP_MATE
            offset = is_mate * (_CECP_MATE if report.score > 0 else -_CECP_MATE)
            found.append(Variation(report.score - offset, is_mate, report.pv.split()))
        return found

    def after_move(self, board: chess.Board, clocks: Sequence[float], moves_to_go: int) -> None:
        """After `hard`, the engine ponders by itself."""

    def finish(self, board: chess.Board) -> None:
        for line in matching(RESULT, self._client.ping(HANG_TIMEOUT)):
            check(line.split()[0] == board.result(), f"a false result: {line}")
        self._client.send(f"result {board.result(claim_draw=True)} {{the end}}")
