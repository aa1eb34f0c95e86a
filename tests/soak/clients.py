"""A strict client for each protocol. It ponders as a GUI does, and checks every claim."""

from __future__ import annotations

import os
import re
import select
import subprocess
import time
from dataclasses import dataclass

import chess

PATIENCE_S = 20.0
COORDINATES = re.compile(r"([a-h][1-8]){2}[qrbn]?")


class Fault(Exception):
    """The engine did something wrong."""


@dataclass(frozen=True)
class Control:
    """Seconds for each period of so many moves, or with 0 moves for the whole game."""

    moves: int
    base: float
    increment: float


class Client:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen(
            [program], bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin.fileno(), self.process.stdout.fileno()
        self.unread = b""
        self.control = Control(0, 0, 0)
        self.ponders = False

    def send(self, *lines: str) -> None:
        try:
            os.write(self.input, "".join(f"{line}\n" for line in lines).encode())
        except OSError as error:
            raise Fault("crash") from error

    def read(self) -> str:
        while b"\n" not in self.unread:
            if not select.select([self.output], [], [], PATIENCE_S)[0]:
                raise Fault("hang")
            if not (chunk := os.read(self.output, 1 << 16)):
                raise Fault("crash")
            self.unread += chunk
        line, _, self.unread = self.unread.partition(b"\n")
        if line.startswith((b"Illegal", b"Error", b"tellusererror", b"info string", b"resign", b"thread")):
            raise Fault(line.decode())
        return line.decode()

    def until(self, prefix: str) -> list[str]:
        lines, deadline = [self.read()], time.monotonic() + PATIENCE_S
        while not lines[-1].startswith(prefix):
            if time.monotonic() > deadline:
                raise Fault("hang")
            lines.append(self.read())
        return lines

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def begin(self, board: chess.Board, threads: int) -> None:
        raise NotImplementedError

    def think(self, board: chess.Board, clocks: list[float], moves_to_go: int) -> str:
        """Return the engine's move. `clocks` is indexed by colour."""
        raise NotImplementedError

    def follow_up(self, board: chess.Board, clocks: list[float], moves_to_go: int) -> None:
        """The engine's move is on the board, and the opponent's clock is about to start."""
        raise NotImplementedError

    def finish(self, board: chess.Board) -> None:
        raise NotImplementedError


def legal_move(board: chess.Board, text: str) -> chess.Move:
    try:
        if move := board.parse_uci(text) if COORDINATES.fullmatch(text) else board.parse_san(text):
            return move
    except ValueError:
        pass
    raise Fault(f"illegal move {text}")


def is_claimable(board: chess.Board) -> bool:
    return board.halfmove_clock >= 100 or (board.halfmove_clock >= 8 and board.is_repetition(3))


def check_line(board: chess.Board, moves: list[str], mate: int | None) -> None:
    """A line is legal, stops with the game, and ends in the mate that its score names."""
    board = board.copy()
    for number, text in enumerate(moves):
        if number and (board.is_insufficient_material() or is_claimable(board)):
            raise Fault(f"a line past the end of the game: {moves}")
        board.push(legal_move(board, text))
    if mate is not None and not (board.is_checkmate() and len(moves) == 2 * abs(mate) - (mate > 0)):
        raise Fault(f"no mate in {mate}: {moves}")


class Uci(Client):
    def begin(self, board: chess.Board, threads: int) -> None:
        options = {"Hash": 4, "Threads": threads, "UCI_Chess960": board.chess960, "Ponder": self.ponders}
        self.send("uci", *(f"setoption name {name} value {value}" for name, value in options.items()))
        self.send("ucinewgame", "isready")
        self.until("readyok")
        self.start = board.fen()
        self.guess: chess.Move | None = None

    def go(self, prefix: str, moves: list[chess.Move], clocks: list[float], moves_to_go: int) -> None:
        black, white, increment = (int(1000 * seconds) for seconds in [*clocks, self.control.increment])
        period = f" movestogo {moves_to_go}" if moves_to_go else ""
        self.send(
            f"position fen {self.start} moves {' '.join(move.uci() for move in moves)}",
            f"{prefix} wtime {white} btime {black} winc {increment} binc {increment}{period}",
        )

    def think(self, board: chess.Board, clocks: list[float], moves_to_go: int) -> str:
        if self.guess and self.guess == board.peek():
            self.send("ponderhit")
        else:
            self.stop_pondering()
            self.go("go", board.move_stack, clocks, moves_to_go)
        self.lines = self.until("bestmove")
        self.guess, self.answer = None, self.lines[-1].split()
        return self.answer[1]

    def follow_up(self, board: chess.Board, clocks: list[float], moves_to_go: int) -> None:
        move = board.pop()
        for found in filter(None, (re.search(r"score (cp|mate) (\S+) .* pv (.*)", line) for line in self.lines)):
            check_line(board, found[3].split(), int(found[2]) if found[1] == "mate" else None)
        board.push(move)
        reply = legal_move(board, self.answer[3]) if len(self.answer) == 4 else None
        if reply and self.ponders:
            self.guess = reply
            self.go("go ponder", [*board.move_stack, reply], clocks, moves_to_go)

    def stop_pondering(self) -> None:
        if self.guess:
            self.send("stop")
            self.until("bestmove")

    def finish(self, board: chess.Board) -> None:
        self.stop_pondering()
        self.send("isready")
        if any(line.startswith("bestmove") for line in self.until("readyok")):
            raise Fault("a bestmove without a go")


class Xboard(Client):
    def begin(self, board: chess.Board, threads: int) -> None:
        control = self.control
        self.send("xboard", "protover 2", "memory 4", f"cores {threads}", "new", "force", "post")
        self.send(*["variant fischerandom"] * board.chess960, f"setboard {board.fen()}")
        self.send(f"level {control.moves} 0:{control.base} {control.increment}", "ping 1")
        self.send("hard" if self.ponders else "easy")
        self.until("pong 1")
        self.is_playing = False

    def think(self, board: chess.Board, clocks: list[float], moves_to_go: int) -> str:
        commands = [f"time {int(100 * clocks[board.turn])}", f"otim {int(100 * clocks[not board.turn])}"]
        if board.move_stack:
            move = board.pop()
            commands.append(f"usermove {board.xboard(move)}")
            board.push(move)
        self.send(*commands, *["go"] * (not self.is_playing))
        self.is_playing, self.lines = True, self.until("move ")
        return self.lines[-1].split()[1]

    def follow_up(self, board: chess.Board, clocks: list[float], moves_to_go: int) -> None:
        # Pondering lines start a move earlier, and nothing tells them from the others.
        move = board.pop()
        for words in (line.split() for line in self.lines if re.match(r"\d+ ", line) and not self.ponders):
            score = int(words[1])
            check_line(board, words[4:], None if abs(score) < 100_000 else score - 100_000 * score // abs(score))
        board.push(move)
        if any(line.endswith("}") for line in self.lines):
            raise Fault("a result in an unfinished game")
        if ("offer draw" in self.lines) != (is_claimable(board) and not board.outcome()):
            raise Fault("a false or missing claim")

    def finish(self, board: chess.Board) -> None:
        self.send("ping 2")
        for line in self.until("pong 2"):
            if line.endswith("}") and line.split()[0] != board.result():
                raise Fault(f"a false result: {line}")
        self.send(f"result {board.result(claim_draw=True)} {{the end}}")
