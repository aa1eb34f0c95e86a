"""Cases on time controls and search limits."""

from __future__ import annotations

import signal

from client.failures import check
from client.replies import thinking
from driver import CLOCK_SLACK, OFF_BOOK, Engine
from runner import Suite

case = Suite()

NODE_BUDGET = 8000


@case
def clock_sd(engine: Engine) -> None:
    """sd caps the depth, outlives a later level, and is lifted by new."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("sd 2", "level 40 60 0")
    client.set_clocks(360000, 360000)
    depths = [report.depth for report in thinking(client.go())]
    check(max(depths, default=0) <= 2, f"depths {depths} after sd 2")
    client.new_game(OFF_BOOK)
    client.send("level 40 0:10 0")
    client.set_clocks(1000, 1000)
    depths = [report.depth for report in thinking(client.go())]
    check(max(depths, default=0) > 2, f"depths {depths}: new did not lift sd 2")


@case
def clock_st(engine: Engine) -> None:
    """st is a ceiling in seconds that replaces level and holds under a large sd."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("level 40 60 0", "st 1", "sd 40")
    client.go_within(1.0)


@case
def clock_st_below_a_second(engine: Engine) -> None:
    """python-chess sends fractions of a second; Cute Chess rounds them down to st 0."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("st 0.2")
    client.go_within(0.2)
    client.new_game(OFF_BOOK)
    client.send("st 0")
    client.set_clocks(20, 20)
    client.go_within(0.2)


@case
def clock_time_is_own(engine: Engine) -> None:
    """time, in centiseconds, is the engine's clock with either colour; otim is not."""
    client = engine.cecp()
    for moves in (OFF_BOOK, f"{OFF_BOOK} g1f3"):
        client.new_game(moves)
        client.send("level 0 60 0")
        client.set_clocks(80, 360000)
        client.go_within(0.8)


@case
def clock_level_forms(engine: Engine) -> None:
    """level takes minutes:seconds, fractional increments and trailing text in the base."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("level 0 0:01 0")
    client.go_within(1.0)
    for form in ("0 1:5 0", "0 0:10 0.05", "40 25+5 0", "40 0:30 0.5", "0 0:00 1.0"):
        client.new_game(OFF_BOOK)
        client.send(f"level {form}")
        client.set_clocks(30, 30)
        client.go_within(0.3)


@case
def clock_level_replaces_st(engine: Engine) -> None:
    """lichess-bot plays move one under st 10, then switches to level in the same game."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.send("st 10.0", "level 0 0:04 0.0")
    client.set_clocks(400, 400)
    client.go_within(1.5)


@case
def clock_future_time(engine: Engine) -> None:
    """Neither the increment nor the next period may be spent before it is on the clock."""
    client = engine.cecp()
    for form in ("0 1 30", "1 1 0"):
        client.new_game(OFF_BOOK)
        client.send(f"level {form}")
        client.set_clocks(50, 6000)
        client.go_within(0.5)


@case
def clock_period_after_setboard(engine: Engine) -> None:
    """Moves per period count from the set-up position, not from the FEN's move number."""
    client = engine.cecp()
    client.new_game(fen="rnbqkbnr/2pp1pp1/pp2p2p/8/8/P1N1P2P/1PPP1PP1/R1BQKBNR w KQkq - 0 40")
    client.send("level 40 0:08 0")
    client.set_clocks(800, 800)
    client.go_within(2.0)


@case
def clock_empty(engine: Engine) -> None:
    """A clock at or just above zero still yields a legal move at once."""
    client = engine.cecp()
    for centiseconds in (1, 0):
        client.new_game(OFF_BOOK)
        client.send("level 0 5 0")
        client.set_clocks(centiseconds, centiseconds)
        client.go_within(0.1)


@case
def clock_nps(engine: Engine) -> None:
    """nps times st is a node budget, in python-chess's and Cute Chess's form."""
    client = engine.cecp()
    client.need("nps")
    for commands in (("st 1", f"nps {NODE_BUDGET}"), ("nps 1", f"st {NODE_BUDGET}")):
        client.new_game(OFF_BOOK)
        client.send(*commands)
        nodes = max((report.nodes for report in thinking(client.go())), default=0)
        check(0 < nodes <= 2 * NODE_BUDGET, f"{nodes} nodes on a budget of {NODE_BUDGET}")


@case
def clock_nps_zero(engine: Engine) -> None:
    """With nps 0, thinking output gives processor time, to which a suspension adds nothing."""
    client = engine.cecp()
    client.need("nps")
    client.new_game(OFF_BOOK)
    client.send("st 60", "nps 0", "go")
    client.expect_searching("not searching after go")
    client.process.send_signal(signal.SIGSTOP)
    client.expect_no_move(3 * CLOCK_SLACK)
    client.process.send_signal(signal.SIGCONT)
    # The first line may have been timed before the suspension.
    client.expect_variation()
    client.expect_variation()
    reported = thinking(client.process.lines)[-1].centiseconds / 100
    used = client.process.cpu_seconds()
    check(0 < reported <= used + CLOCK_SLACK, f"{reported} s reported after {used} s of processor time")


@case
def clock_nps_until_new(engine: Engine) -> None:
    """new returns from counting nodes to the wall clock."""
    client = engine.cecp()
    client.need("nps")
    client.new_game()
    client.send("nps 2000000000")
    client.sync()
    client.new_game(OFF_BOOK)
    client.send("level 0 0:01 0")
    client.set_clocks(100, 100)
    client.go_within(1.0)
