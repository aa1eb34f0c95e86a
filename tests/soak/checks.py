"""The soak's checks on everything that the engine prints."""

from __future__ import annotations

import chess

from client.failures import check
from client.players import Player, Variation, XboardPlayer, is_claimable
from client.process import Process
from client.replies import RESULT, forbid, legal_move

ERROR_PATTERN = "Illegal|Error|tellusererror|info string|resign|thread"


class StrictProcess(Process):
    """An engine that may neither complain, resign nor panic."""

    def read(self, deadline: float) -> str | None:
        line = super().read(deadline)
        forbid(ERROR_PATTERN, [line or ""], "trouble")
        return line


def check_line(board: chess.Board, line: Variation) -> None:
    """A line is legal, stops with the game, and ends in the mate that its score names."""
    board = board.copy()
    for number, text in enumerate(line.moves):
        is_over = number and (board.is_insufficient_material() or is_claimable(board))
        check(not is_over, f"a line past the end of the game: {line.moves}")
        board.push(legal_move(board, text))
    if line.is_mate:
        plies = 2 * abs(line.score) - (line.score > 0)
        check(board.is_checkmate() and len(line.moves) == plies, f"no mate in {line.score}: {line.moves}")


def check_search(player: Player, board: chess.Board) -> None:
    """Check the lines and claims that came with the player's move, the last one on `board`."""
    is_xboard = isinstance(player, XboardPlayer)
    # XBoard's pondering lines start a move earlier, and nothing tells them from the others.
    if not (is_xboard and player.setup.ponders):
        before = board.copy()
        before.pop()
        for line in player.variations():
            check_line(before, line)
    if is_xboard:
        forbid(RESULT, player.last_search, "a result in an unfinished game")
        is_due = is_claimable(board) and not board.outcome()
        check(("offer draw" in player.last_search) == is_due, "a false or missing claim")
