"""The engine under test, and the steps and checks that cases are made of."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence

import chess

from client import cecp
from client.failures import check
from client.process import DEFAULT_TIMEOUT, WATCH_SECONDS, Process
from client.replies import COMPLAINT, ILLEGAL, MOVE, RESIGN, RESULT, forbid, matching, move_text, parse_move, thinking
from client.uci import Uci

PROMPTLY = 1.0
"""Seconds allowed for a running search to react to an interruption."""

CLOCK_SLACK = 0.4
"""Seconds of scheduling noise forgiven on top of a clock limit."""

OFF_BOOK = "a2a3 h7h6 h2h3 a7a6 b1c3 b7b6 e2e3 e7e6"
"""A quiet opening that no book knows, so the engine has to search. White is on move."""

_BUSY_CPU_SECONDS = 0.065


class Cecp(cecp.Cecp):
    """The CECP client, with the checks that cases make on the answers."""

    _last_search: Sequence[str] = ()

    def sync(self, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        """Ping, and insist that the commands so far drew neither a complaint nor a move."""
        lines = self.ping(timeout)
        forbid(COMPLAINT, lines, "a valid command was refused")
        forbid(MOVE, lines, "unexpected move")
        return lines

    def expect_no_move(self, seconds: float = WATCH_SECONDS) -> list[str]:
        """Insist that no move comes for a while."""
        lines = self.process.watch(seconds)
        forbid(MOVE, lines, "unexpected move")
        return lines

    def limit_depth(self, depth: int = 3) -> None:
        """Make searches short: a small depth with plenty of time."""
        self.send("level 40 5 0", f"sd {depth}")
        self.set_clocks(30000, 30000)

    def play_any(self) -> None:
        """Send some legal move, the same one on every run."""
        self.play(min(move.uci() for move in self.board.legal_moves))

    def play_predicted(self) -> None:
        """Send the reply that the engine's last variation expected, or else any move."""
        reports = thinking(self._last_search)
        before = self.board.copy()
        before.pop()
        line = reports[-1].moves(before) if reports else []
        if len(line) > 1 and line[0] == self.board.peek():
            self.play(line[1].uci())
        else:
            self.play_any()

    def expect_refusal(self, text: str) -> None:
        self.sync()
        self.send(self.move_command(text))
        lines = self.ping()
        check(matching(ILLEGAL, lines), f"{text} was not refused with 'Illegal move'")
        forbid(MOVE, lines, "answered an illegal move")

    def expect_move(self, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        """Wait for a legal move, make it on the board, and return the lines up to it."""
        pattern = f"{MOVE}|{COMPLAINT}|{RESULT}|{RESIGN}"
        lines = self.process.until(pattern, f"a move within {timeout:g} s", timeout)
        check(re.match(MOVE, lines[-1]), f"expected a move, got {lines[-1]!r}")
        self.board.push(parse_move(self.board, move_text(lines[-1])))
        self._last_search = lines
        return lines

    def go(self, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        self.send("go")
        return self.expect_move(timeout)

    def go_within(self, seconds: float) -> list[str]:
        """Start the clock only once the engine is ready, then demand a move in time."""
        self.sync()
        return self.go(seconds + CLOCK_SLACK)

    def start_long_search(self) -> None:
        """Leave the engine a moment into a search that would last about a minute."""
        self.new_game(OFF_BOOK)
        self.send("level 40 60 0")
        self.set_clocks(360000, 360000)
        self.sync()
        self.send("go")
        self.expect_no_move(0.3)

    def start_pondering(self) -> None:
        """Have the engine move with pondering on, leaving the client on move."""
        self.new_game(OFF_BOOK)
        self.send("hard", "level 40 0:06 0")
        self.set_clocks(600, 600)
        self.go()

    def start_analysis(self) -> None:
        self.need("analyze")
        self.send("analyze")
        self.expect_variation()

    def expect_variation(self, wanted: Callable[[chess.Move], bool] = bool) -> None:
        """Wait for thinking output whose first move fits the position and is wanted."""
        deadline = time.monotonic() + DEFAULT_TIMEOUT
        while True:
            lines = [self.process.next_line(deadline, "the expected variation")]
            forbid(f"{MOVE}|{COMPLAINT}", lines, "unexpected during analysis")
            for report in thinking(lines):
                move = report.first_move(self.board)
                if move is not None and wanted(move):
                    return

    def expect_searching(self, reason: str) -> None:
        """Insist, from processor use, that a search is running; no move may come meanwhile."""
        before = self.process.cpu_seconds()
        deadline = time.monotonic() + 2 * PROMPTLY
        while self.process.cpu_seconds() - before < _BUSY_CPU_SECONDS:
            check(time.monotonic() < deadline, reason)
            self.expect_no_move(0.05)

    def expect_idle(self, reason: str) -> None:
        """Insist, from processor use, that no search is running; no move may come meanwhile."""
        before = self.process.cpu_seconds()
        self.expect_no_move(0.3)
        check(self.process.cpu_seconds() - before < _BUSY_CPU_SECONDS, reason)


class Engine:
    """The program under test. Each start ends the process that was started before."""

    def __init__(self, command: Sequence[str]) -> None:
        self.transcript: list[str] = []
        self._command = command
        self._process: Process | None = None

    def start(self, stdin: int = subprocess.PIPE, stderr: int = subprocess.STDOUT) -> Process:
        self.stop()
        self._process = Process(self._command, stdin, stderr)
        return self._process

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self.transcript = list(self._process.transcript)
            self._process = None

    def cecp(self, stderr: int = subprocess.STDOUT) -> Cecp:
        """Start the engine and complete the version 2 handshake, accepting every feature."""
        client = Cecp(self.start(stderr=stderr))
        client.negotiate()
        client.accept_features()
        client.ping()
        return client

    def uci(self) -> Uci:
        return Uci(self.start())

    def script(self, data: bytes, from_file: bool = False) -> Process:
        """Start the engine on input that is already complete: a closed pipe or a file."""
        if from_file:
            with tempfile.TemporaryFile(buffering=0) as file:
                file.write(data)
                file.seek(0)
                process = self.start(stdin=file.fileno())
        else:
            read_end, write_end = os.pipe()
            os.write(write_end, data)
            os.close(write_end)
            process = self.start(stdin=read_end)
            os.close(read_end)
        process.note(f"> {data!r}")
        return process
