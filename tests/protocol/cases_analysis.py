"""Cases on analyze mode."""

from __future__ import annotations

import re

import chess

from client.failures import check
from client.replies import thinking
from driver import OFF_BOOK, PROMPTLY, Cecp, Engine
from runner import Suite

case = Suite()

QUEEN_HANGS = "a2a3 e7e5 d2d3 d8g5"
TAKE_QUEEN = chess.Move.from_uci("c1g5")


def first_moves(client: Cecp) -> set[chess.Move]:
    """Return the moves that open the variations printed in the next moment."""
    moves = (report.first_move(client.board) for report in thinking(client.expect_no_move()))
    return {move for move in moves if move is not None}


@case
def analyze_until_exit(engine: Engine) -> None:
    """Analysis ignores the clock, answers ping, never moves, and stops on exit."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("level 0 0:01 0")
    client.set_clocks(10, 10)
    client.start_analysis()
    client.expect_no_move()
    client.sync(PROMPTLY)
    client.expect_searching("the analysis stopped by itself")
    client.send("exit")
    client.sync(PROMPTLY)
    client.expect_idle("still searching after exit")


@case
def analyze_follows_position(engine: Engine) -> None:
    """A move, undo, setboard and new each restart the analysis on the new position."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.start_analysis()
    client.play("g1f3")
    client.expect_variation()
    client.take_back("undo")
    client.expect_variation()
    client.set_board("6k1/5ppp/8/3r4/8/8/5PPP/2R3K1 b - - 0 1")
    client.expect_variation()
    client.send("new")
    client.board.reset()
    client.play(QUEEN_HANGS)
    client.expect_variation(lambda move: move == TAKE_QUEEN)


@case
def analyze_status(engine: Engine) -> None:
    """A dot is answered by a stat01 line that counts the legal moves."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.start_analysis()
    client.expect_no_move()
    client.send(".")
    line = client.process.until("stat01:", "stat01", 2 * PROMPTLY)[-1]
    check(re.fullmatch(r"stat01:( +\d+){5}( +\S+)? *", line), f"malformed {line!r}")
    left, total = map(int, line.split()[4:6])
    check(left <= total == client.board.legal_moves.count(), f"wrong move counts in {line!r}")


@case
def analyze_finished_game(engine: Engine) -> None:
    """Stepping into a mate and back out does not end the analysis or produce a move."""
    client = engine.cecp()
    client.new_game("f2f3 e7e5 g2g4")
    client.start_analysis()
    client.expect_no_move()
    client.play("d8h4")
    client.expect_no_move()
    client.take_back("undo")
    client.take_back("undo")
    client.expect_variation()


@case
def analyze_exclude(engine: Engine) -> None:
    """exclude hides a root move until include, or until the position changes."""
    client = engine.cecp()
    client.need("exclude", "analyze")
    client.new_game(QUEEN_HANGS)
    client.send("analyze")
    for restore in ("include", "position change"):
        client.expect_variation(lambda move: move == TAKE_QUEEN)
        client.expect_no_move(0.1)
        client.send(f"exclude {TAKE_QUEEN}")
        client.expect_variation(lambda move: move != TAKE_QUEEN)
        check(TAKE_QUEEN not in first_moves(client), "the excluded move is still searched")
        if restore == "include":
            client.send(f"include {TAKE_QUEEN}")
        else:
            client.take_back("undo")
            client.play("d8g5")
    client.expect_variation(lambda move: move == TAKE_QUEEN)


@case
def analyze_chosen_moves(engine: Engine) -> None:
    """python-chess sends 'exclude all' and include before analyze, and ends with . and exit."""
    client = engine.cecp()
    client.need("exclude", "analyze")
    client.new_game(QUEEN_HANGS)
    client.send("exclude all", "include h2h3", "post", "analyze")
    chosen = chess.Move.from_uci("h2h3")
    client.expect_variation(lambda move: move == chosen)
    check(first_moves(client) <= {chosen}, "a move outside the chosen set is searched")
    client.send(".", "exit")
    client.sync(PROMPTLY)
