"""Cases on this project's own contract for piped scripts and for stopping a live search."""

from __future__ import annotations

import signal
import tempfile
import time

import chess

from client.failures import check
from client.process import DEFAULT_TIMEOUT
from client.replies import COMPLAINT, MOVE, forbid, matching, move_text, parse_move, thinking
from driver import OFF_BOOK, PROMPTLY, Cecp, Engine
from runner import Suite

case = Suite()

FEN = "rnbqkbnr/2pp1pp1/pp2p2p/8/8/P1N1P2P/1PPP1PP1/R1BQKBNR w KQkq - 0 5"
GREETING = b"xboard\nprotover 2\n"
SETUP = f"new\nforce\neasy\npost\nsetboard {FEN}\n".encode()
DEPTH = 5
SEARCH = SETUP + f"st 30\nsd {DEPTH}\ngo\n".encode()
RUST_PANIC_STATUS = 101
LIVE_AFTER = 0.3
"""Seconds for which the input must stay open before the client counts as live."""
ROUNDS = 10


def check_searches(lines: list[str], count: int) -> None:
    """Insist on so many searches of FEN, each ending in a legal move at the full depth."""
    ends = [index for index, line in enumerate(lines) if matching(MOVE, [line])]
    check(len(ends) == count, f"{len(ends)} moves printed, expected {count}")
    for start, end in zip([0, *ends], ends, strict=False):
        parse_move(chess.Board(FEN), move_text(lines[end]))
        depth = max((report.depth for report in thinking(lines[start:end])), default=0)
        check(depth >= DEPTH, f"a search was cut short at depth {depth} of {DEPTH}")


def check_harmless(engine: Engine, script: bytes) -> None:
    """Insist that an oddly written GREETING + SEARCH still runs cleanly."""
    lines = engine.script(script).finish()
    forbid(COMPLAINT, lines, "a valid command was refused")
    check_searches(lines, 1)


def interrupt_live_search(engine: Engine, command: str) -> Cecp:
    client = engine.cecp()
    client.start_long_search()
    client.send(command)
    client.sync(PROMPTLY)
    client.expect_idle(f"still searching after {command}")
    return client


def check_no_waits(started: float) -> None:
    """Insist that ROUNDS searches were ended sooner than a wait of LIVE_AFTER in each would allow."""
    elapsed = time.monotonic() - started
    check(elapsed < ROUNDS * LIVE_AFTER - PROMPTLY, f"ending {ROUNDS} searches took {elapsed:.1f} s")


@case
def script_pipe(engine: Engine) -> None:
    """A closed pipe runs in order: searches finish before force, new, ping and quit."""
    script = GREETING + SEARCH + b"force\nping 1\n" + SEARCH + SEARCH + b"ping 2\nquit\n"
    lines = engine.script(script).finish()
    check_searches(lines, 3)
    order = [
        "pong" if line.startswith("pong") else "move" for line in matching(f"{MOVE}|pong", lines)
    ]
    check(order == ["move", "pong", "move", "move", "pong"], f"out of order: {order}")


@case
def script_file(engine: Engine) -> None:
    """A file runs like a closed pipe, and its end needs no quit."""
    script = GREETING + SEARCH + b"force\n" + SEARCH
    check_searches(engine.script(script, from_file=True).finish(), 2)


@case
def script_timed_search(engine: Engine) -> None:
    """A search bounded by time is not cut short by the quit behind it."""
    process = engine.script(GREETING + SETUP + b"st 1\nping 1\ngo\nquit\n")
    process.until("pong 1", "pong 1")
    started = time.monotonic()
    line = process.until(MOVE, "a move")[-1]
    check(time.monotonic() - started > 0.2, "the one-second search was cut short")
    parse_move(chess.Board(FEN), move_text(line))
    process.finish()


@case
def script_moves_wait(engine: Engine) -> None:
    """A scripted move waits for the reply to the one before it."""
    client = engine.cecp()
    client.board.set_fen("rnbqkbnr/1pppp1pp/p4p2/8/4P3/P7/1PPP1PPP/RNBQKBNR w KQkq - 0 3")
    script = [f"setboard {client.board.fen()}", "easy", "st 30", "sd 5"]
    expected = []
    for own, forced in (("d1h5", "g7g6"), ("h5h4", "")):
        script.append(client.move_command(client.notation(client.board.parse_uci(own))))
        client.board.push_uci(own)
        expected.append(client.board.copy())
        if forced:
            client.board.push_uci(forced)
    lines = engine.script(GREETING + "\n".join(["new", *script, "quit\n"]).encode()).finish()
    forbid(COMPLAINT, lines, "a valid command was refused")
    replies = matching(MOVE, lines)
    check(len(replies) == len(expected), f"{len(replies)} replies to {len(expected)} moves")
    for board, reply in zip(expected, replies, strict=True):
        parse_move(board, move_text(reply))


@case
def script_end_in_analysis(engine: Engine) -> None:
    """The end of input stops an analysis, scripted or live, with status 0."""
    engine.script(GREETING + SETUP + b"analyze\n").finish()
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.start_analysis()
    client.process.close_input()
    forbid(MOVE, client.process.finish(PROMPTLY), "unexpected move")


@case
def script_end_in_pondering(engine: Engine) -> None:
    """The end of input stops pondering, scripted or live, with status 0."""
    lines = engine.script(GREETING + SETUP + b"hard\nlevel 40 0:06 0\ntime 600\ngo\n").finish()
    check(len(matching(MOVE, lines)) == 1, "expected exactly one move")
    client = engine.cecp()
    client.start_pondering()
    client.expect_no_move(0.1)
    client.process.close_input()
    forbid(MOVE, client.process.finish(PROMPTLY), "unexpected move")


@case
def script_live_quit(engine: Engine) -> None:
    """A live quit ends a long search within a second, without a move."""
    client = engine.cecp()
    client.start_long_search()
    client.send("quit")
    forbid(MOVE, client.process.finish(PROMPTLY), "unexpected move")


@case
def script_live_force(engine: Engine) -> None:
    """A live force ends a long search within a second; the same side is still on move."""
    client = interrupt_live_search(engine, "force")
    client.play("g1f3")
    client.sync()


@case
def script_live_new(engine: Engine) -> None:
    """A live new ends a long search within a second, and the next game starts cleanly."""
    client = interrupt_live_search(engine, "new")
    client.board.reset()
    client.limit_depth()
    client.play("a2a3")
    client.expect_move()


@case
def script_live_result(engine: Engine) -> None:
    """A live result ends a long search within a second, without a move."""
    interrupt_live_search(engine, "result 0-1 {White forfeits on time}")


@case
def script_long_live_force(engine: Engine) -> None:
    """Once a client counts as live, a force straight after go needs no new wait."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("st 60")
    client.expect_no_move(2 * LIVE_AFTER)
    started = time.monotonic()
    for _ in range(ROUNDS):
        client.send("go", "force")
        client.sync(PROMPTLY)
    check_no_waits(started)


@case
def script_long_live_stop(engine: Engine) -> None:
    """Once a client counts as live, a UCI stop straight after go needs no new wait."""
    client = engine.uci()
    client.position(OFF_BOOK)
    client.ready()
    client.process.watch(2 * LIVE_AFTER)
    started = time.monotonic()
    for _ in range(ROUNDS):
        client.send("go movetime 60000", "stop")
        client.expect_best_move(PROMPTLY)
    check_no_waits(started)


@case
def script_windows_text(engine: Engine) -> None:
    """CRLF line ends and a UTF-8 byte order mark do no harm."""
    check_harmless(engine, b"\xef\xbb\xbf" + (GREETING + SEARCH).replace(b"\n", b"\r\n"))


@case
def script_loose_layout(engine: Engine) -> None:
    """Blank lines, extra spaces and tabs, and no newline after the last go do no harm."""
    loose = SEARCH.replace(b" ", b" \t ").replace(b"\n", b" \t\n\n \n\t ")
    check_harmless(engine, GREETING + loose.rstrip())


@case
def script_invalid_utf8(engine: Engine) -> None:
    """Bytes that are not UTF-8 spoil at most their own line."""
    script = GREETING + b"name Ren\xe9\n\xff\xfe\x80\n" + SEARCH
    check_searches(engine.script(script).finish(), 1)


@case
def script_closed_output(engine: Engine) -> None:
    """Once nobody reads its output, the engine ends quietly."""
    with tempfile.TemporaryFile() as errors:
        client = engine.cecp(stderr=errors.fileno())
        client.new_game(OFF_BOOK)
        client.sync()
        start = errors.seek(0, 2)
        client.process.close_output()
        client.send("analyze", "ping 99")
        status = client.process.exit_status(DEFAULT_TIMEOUT)
        errors.seek(start)
        text = errors.read().decode(errors="replace")
    check(not text, f"wrote to stderr: {text[:200]!r}")
    crashed = status == RUST_PANIC_STATUS or (status < 0 and status != -signal.SIGPIPE)
    check(not crashed, f"crashed with status {status}")
