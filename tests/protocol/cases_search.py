"""Cases on thinking output, commands that arrive during a search, and pondering."""

from __future__ import annotations

import time

from client.failures import check
from client.replies import MOVE, forbid, legal_move, matching, parse_move, thinking
from driver import OFF_BOOK, PROMPTLY, Engine
from runner import Suite

case = Suite()


@case
def thinking_format(engine: Engine) -> None:
    """post gives depth, score, centiseconds, nodes and a legal variation; nopost stops it."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("level 40 0:16 0")
    client.set_clocks(1600, 1600)
    client.sync()
    root = client.board.copy()
    started = time.monotonic()
    reports = thinking(client.go())
    elapsed = (time.monotonic() - started) * 100
    check(reports, "no thinking output after post")
    check(reports[-1].first_move(root), f"{reports[-1].pv!r} does not start with a legal move")
    reported = reports[-1].centiseconds
    check(reported <= elapsed + 10, f"time {reported} reported after {elapsed:.0f} centiseconds")
    client.send("nopost", "sd 3")
    client.sync()
    client.play_any()
    check(not thinking(client.expect_move()), "thinking output after nopost")


@case
def thinking_extras(engine: Engine) -> None:
    """The selective depth, the speed and the tablebase hits come before a tab and the variation."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.limit_depth(8)
    report = thinking(client.go())[-1]
    check(len(report.extras) == 3, f"expected three numbers before a tab, got {report.extras}")
    selective_depth, speed, hits = report.extras
    check(selective_depth >= len(report.pv.split()), f"selective depth {selective_depth} for {report.pv!r}")
    check(speed > 0 and hits == 0, f"speed {speed} and {hits} hits without tablebases")


@case
def thinking_san(engine: Engine) -> None:
    """Variations are in SAN, exactly as python-chess writes it: checks, castling and promotion too."""
    client = engine.cecp()
    for moves, fen in (
        (OFF_BOOK, ""),
        ("", "8/8/8/8/8/8/R7/R3K2k w Q - 0 1"),
        ("", "6nr/5Ppk/6pp/8/8/8/8/K7 w - - 0 1"),
    ):
        client.new_game(moves, fen)
        client.limit_depth(8)
        root = client.board.copy()
        reports = thinking(client.go())
        check(reports and all(report.pv for report in reports), "no variation in the thinking output")
        for report in reports:
            board = root.copy()
            for word in report.pv.split():
                san = board.san_and_push(legal_move(board, word))
                check(word == san, f"{word} in {report.pv!r} should be {san}")


@case
def thinking_score_side(engine: Engine) -> None:
    """Scores are centipawns from the point of view of the side that is searching."""
    client = engine.cecp()
    for moves, sign in (("", -1), ("g1f3", 1)):
        client.new_game(moves, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w Kkq - 0 1")
        client.limit_depth(4)
        reports = thinking(client.go())
        check(reports, "no thinking output")
        check(100 < sign * reports[-1].score < 3000, f"score {reports[-1].score}, Black a rook up")


@case
def thinking_mate_scores(engine: Engine) -> None:
    """Mate in N moves is 100000 + N; being mated in N moves is -100000 - N."""
    client = engine.cecp()
    for fen, expected in (
        ("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", 100002),
        ("6k1/R7/8/8/8/8/8/1R4K1 b - - 0 1", -100001),
    ):
        client.new_game(fen=fen)
        client.limit_depth(8)
        client.send("go")
        reports = thinking(client.process.until(f"{MOVE}|resign|1-0", "a move"))
        check(reports, "no thinking output")
        check(reports[-1].score == expected, f"score {reports[-1].score}, expected {expected}")
        client.ping()


@case
def search_ping_waits(engine: Engine) -> None:
    """A ping received while thinking is answered after the move."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("level 40 0:10 0")
    client.set_clocks(1000, 1000)
    client.sync()
    client.send("go")
    check(matching(MOVE, client.ping()), "pong came before the move")


@case
def search_move_now(engine: Engine) -> None:
    """? makes a thinking engine move at once, and is ignored otherwise."""
    client = engine.cecp()
    client.start_long_search()
    client.send("?")
    client.expect_move(PROMPTLY)
    client.send("?")
    client.sync()
    client.expect_no_move()


@case
def search_other_commands(engine: Engine) -> None:
    """Settings sent during a search lose neither the move nor the ? behind them."""
    client = engine.cecp()
    client.start_long_search()
    client.send("nopost", "hard", "easy", "post")
    if client.has("draw"):
        client.send("draw")
    client.send("?")
    client.expect_move(PROMPTLY)
    client.sync()


@case
def search_pause(engine: Engine) -> None:
    """Where pause is declared, it suspends the search and resume continues it."""
    client = engine.cecp()
    if client.has("pause"):
        client.start_long_search()
        client.send("pause")
        client.expect_no_move()
        client.expect_idle("still searching after pause")
        client.send("resume")
        client.expect_searching("not searching after resume")
        client.send("?")
        client.expect_move(PROMPTLY)


@case
def search_hint(engine: Engine) -> None:
    """hint suggests a legal move to the opponent and leaves the game alone."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.limit_depth(4)
    client.go()
    client.sync()
    client.send("hint")
    line = client.process.until(r"Hint: \S", "'Hint: MOVE'")[-1]
    client.play(parse_move(client.board, line.split()[1]).uci())
    client.expect_move()


@case
def search_book_listing(engine: Engine) -> None:
    """bk is answered by indented lines and then an empty one, even out of book."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.sync()
    client.send("bk")
    lines = [line for line in client.sync() if not line.startswith("#")]
    check(len(lines) >= 2 and lines[-1] == "", "no indented text followed by an empty line")
    forbid(r"\S", lines, "not indented")


@case
def ponder_on_and_off(engine: Engine) -> None:
    """hard ponders; ping is answered at once and pondering goes on; easy stops it."""
    client = engine.cecp()
    client.start_pondering()
    client.sync(PROMPTLY)
    client.expect_searching("not pondering after hard and a ping")
    client.send("easy")
    client.sync(PROMPTLY)
    client.expect_idle("still searching after easy")


@case
def ponder_hit_and_miss(engine: Engine) -> None:
    """The engine answers legally and in time whether or not it foresaw the reply."""
    client = engine.cecp()
    client.start_pondering()
    for foreseen in (True, False):
        client.expect_no_move(0.1)
        client.set_clocks(100, 100)
        if foreseen:
            client.play_predicted()
        else:
            client.play_any()
        client.expect_move(1.0 + PROMPTLY)


@case
def ponder_interrupted(engine: Engine) -> None:
    """remove and force during pondering act on the real position, not the guessed one."""
    client = engine.cecp()
    client.start_pondering()
    client.play("g7g6")
    client.expect_move()
    client.expect_no_move(0.1)
    client.take_back("remove")
    client.sync(PROMPTLY)
    client.play("g7g6")
    client.expect_move()
    client.expect_no_move(0.1)
    client.send("force")
    client.play_any()
    client.sync(PROMPTLY)
    client.expect_idle("still searching in force mode")
