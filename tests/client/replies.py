"""Reading the lines that an engine prints, the way real clients read them."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

import chess

from .failures import Failure, IllegalMove

MOVE = r"(?:move|\d+\.? +\.\.\.) +(\S+)"
RESULT = r"(1-0|0-1|1/2-1/2)(?: |$)"
RESIGN = r"resign$"
DRAW_CLAIM = r"1/2-1/2|offer draw"
ILLEGAL = r"[Ii]llegal move"
COMPLAINT = rf"{ILLEGAL}|Error"
FEATURE = r'(\w+)=("[^"]*"|\S+)'

_THINKING = re.compile(r"\s*(\d+)[.&+-]?\s+([+-]?\d+)\s+(\d+)\s+(\d+)([ \d]*\t)?\s*(.*)")
_COORDINATES = re.compile(r"[a-h][1-8][a-h][1-8][qrbn]?")


@dataclass(frozen=True)
class Thinking:
    """One line of thinking output."""

    depth: int
    score: int
    centiseconds: int
    nodes: int
    extras: tuple[int, ...]
    """The selective depth, the speed and the tablebase hits, or as many of them as were sent."""
    pv: str

    def moves(self, root: chess.Board) -> list[chess.Move]:
        """Return the variation for as long as it is legal from the given position."""
        board = root.copy(stack=False)
        with contextlib.suppress(Failure):
            for word in self.pv.split():
                if not re.fullmatch(r"[\d.]+", word):
                    board.push(parse_move(board, word.rstrip("!?")))
        return board.move_stack

    def first_move(self, root: chess.Board) -> chess.Move | None:
        return next(iter(self.moves(root)), None)


def thinking(lines: Iterable[str]) -> list[Thinking]:
    """Return the real search reports among the lines, without depth-0 remarks."""
    found = (match for match in map(_THINKING.fullmatch, lines) if match)
    reports = (
        Thinking(int(m[1]), int(m[2]), int(m[3]), int(m[4]), tuple(map(int, (m[5] or "").split())), m[6]) for m in found
    )
    return [report for report in reports if report.depth > 0]


def matching(pattern: str, lines: Iterable[str]) -> list[str]:
    return [line for line in lines if re.match(pattern, line)]


def forbid(pattern: str, lines: Iterable[str], reason: str) -> None:
    if found := matching(pattern, lines):
        raise Failure(f"{reason}: {found[0]!r}")


def move_text(line: str) -> str:
    match = re.match(MOVE, line)
    assert match is not None
    return match[1]


def legal_move(board: chess.Board, text: str) -> chess.Move:
    """Read a legal move in coordinates or SAN."""
    with contextlib.suppress(ValueError):
        if move := board.parse_uci(text) if _COORDINATES.fullmatch(text) else board.parse_san(text):
            return move
    raise IllegalMove(f"{text} is not legal in {board.fen()}")


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """Read a legal move in SAN, or in the only coordinates that CECP allows for it."""
    move = legal_move(board, text)
    if _COORDINATES.fullmatch(text) and text != board.xboard(move):
        raise IllegalMove(f"{text} must be written {board.xboard(move)}")
    return move
