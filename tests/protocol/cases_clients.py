"""Cases on the handshake, on settings, and on the habits of particular clients."""

from __future__ import annotations

import re
import signal
import tempfile

import chess

from client.failures import Failure, check
from client.replies import COMPLAINT, ILLEGAL, MOVE, forbid, matching
from driver import OFF_BOOK, PROMPTLY, Cecp, Engine
from runner import Suite

case = Suite()

BLACK_ON_MOVE = "r1bqkbnr/1ppp1pp1/p1n1p2p/8/7P/P1N1P3/1PPP1PP1/R1BQKBNR b KQkq - 0 5"

FEATURE_LINE = re.compile(r'feature(?: +\w+=(?:"[^"]*"|\d+))+ *')
OPTION = re.compile(
    r"\S+ -(?:button|save|check [01]|(?:string|file|path) .*|combo \S.*"
    r"|(?:spin|slider) (?P<value>-?\d+) (?P<low>-?\d+) (?P<high>-?\d+))"
)
MISREAD_BY_XBOARD = {
    r".*(unknown host|No remote directory|not found|No such file|can't alloc|Permission denied)":
        "a failure to start",
    r"1-0|0-1|1/2|White(?!\()|Black(?!\()|checkmate|(computer|opponent) mates|resign$":
        "a result",
    r".*(Draw|game is a draw)": "a draw claim",
    r".llegal move|Error|warning": "an error",
    r"setboard |setup ": "a new position",
}  # fmt: skip


@case
def handshake_features(engine: Engine) -> None:
    """Features start within two seconds, are well formed, and cover the basics."""
    client = Cecp(engine.start())
    client.negotiate(first_within=2.0)
    for line in matching("feature ", client.process.lines):
        check(FEATURE_LINE.fullmatch(line), f"strings need quotes, numbers none: {line!r}")
    client.need("ping", "setboard", "reuse")
    check(client.features.get("myname"), "feature myname is missing")
    check("normal" in client.features.get("variants", "normal").split(","), "no variant normal")


@case
def handshake_later_version(engine: Engine) -> None:
    """A higher protover is fine, and accepted/rejected draw no error."""
    client = Cecp(engine.start())
    client.negotiate(version=3)
    client.send("accepted ping", "rejected sigterm", "rejected colors", "accepted done")
    client.sync()


@case
def handshake_sigint(engine: Engine) -> None:
    """Either sigint=0 is declared, or SIGINT during a search does no harm."""
    client = engine.cecp()
    if client.has("sigint"):
        client.start_long_search()
        client.process.send_signal(signal.SIGINT)
        client.send("?")
        client.expect_move()
        client.ping()


@case
def handshake_quit(engine: Engine) -> None:
    """quit ends an idle engine before xboard's kill timer, with the input still open."""
    client = engine.cecp()
    client.send("quit")
    client.process.finish(PROMPTLY)


@case
def command_unknown(engine: Engine) -> None:
    """An unknown command draws 'Error (...): ...', never 'Illegal move'."""
    client = engine.cecp()
    client.new_game("e2e4")
    client.sync()
    client.send("frobnicate 7")
    lines = client.ping()
    forbid(ILLEGAL, lines, "clients would take a move back or forfeit the game")
    check(matching(r"Error \(.+\): *frobnicate", lines), "no error message in the standard form")
    client.play("e7e5")
    client.sync()


@case
def output_not_misread(engine: Engine) -> None:
    """Nothing printed in ordinary play reads to xboard as a result or an error."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.limit_depth()
    client.go()
    client.play_any()
    client.expect_move()
    client.send("force")
    client.take_back("undo")
    client.ping()
    ignored = "feature |#" if client.has("debug") else "feature "
    lines = [line for line in client.process.lines if not re.match(ignored, line)]
    for pattern, meaning in MISREAD_BY_XBOARD.items():
        forbid(pattern, lines, f"xboard reads this as {meaning}")


@case
def settings_options(engine: Engine) -> None:
    """Options are declared in a form that every client parses, and can be set."""
    client = engine.cecp()
    for option in client.options:
        match = OPTION.fullmatch(option)
        if match is None:
            raise Failure(f"not every client can parse option {option!r}")
        if match["value"]:
            in_range = int(match["low"]) <= int(match["value"]) <= int(match["high"])
            check(in_range, f"default out of range in {option!r}")
        name, kind, *values = option.split()
        if kind in ("-check", "-spin", "-slider"):
            client.send(f"option {name}={values[0]}")
    client.sync()
    client.new_game(OFF_BOOK)
    client.limit_depth()
    client.go()


@case
def settings_memory_cores(engine: Engine) -> None:
    """memory and cores work before each game, and cores within a game too."""
    client = engine.cecp()
    client.need("memory", "smp")
    for megabytes, cores in ((68, 2), (4, 1)):
        client.send(f"memory {megabytes}", f"cores {cores}")
        client.sync()
        client.new_game(OFF_BOOK)
        client.limit_depth()
        client.go()
    client.send("cores 2")
    client.play_any()
    client.expect_move()


@case
def settings_declared_extras(engine: Engine) -> None:
    """ics, egtpath, setscore and lift/put/hover are harmless where they are declared."""
    client = engine.cecp()
    with tempfile.TemporaryDirectory(prefix="no tables ") as folder:
        for kind in filter(None, client.features.get("egt", "").split(",")):
            client.send(f"egtpath {kind} {folder}")
        client.sync()
        client.new_game(OFF_BOOK)
        if client.has("ics"):
            client.send("ics -")
        if client.has("setscore"):
            client.send("setscore 25 2")
        if client.has("highlight"):
            client.send("lift f1", "hover a6", "put f1")
        client.limit_depth()
        client.go()


@case
def client_xboard(engine: Engine) -> None:
    """Two games as xboard opens and closes them; after new the engine answers as Black."""
    client = engine.cecp()
    for ending in ("result 1-0 {Black forfeits on time}", "result * {xboard exit}"):
        client.board.reset()
        client.send("new", "random", "level 40 5 0", "sd 3", "post", "hard", "easy")
        client.sync()
        client.send("computer")
        client.set_clocks(30000, 30000)
        client.play("a2a3")
        client.expect_move()
        client.send(ending, "force")
        client.sync()


@case
def client_cutechess(engine: Engine) -> None:
    """Cute Chess sends a bare b2b3 before a black-to-move setboard, and pings between moves."""
    client = engine.cecp()
    client.send("new", "force", "b2b3")
    client.set_board(BLACK_ON_MOVE)
    client.send("level 0 0:03 0.03", "post", "easy")
    forbid(ILLEGAL, client.ping(), "Cute Chess forfeits the game for this")
    client.set_clocks(300, 300)
    client.go()
    client.sync()
    client.set_clocks(280, 280)
    client.play_any()
    client.expect_move()


@case
def client_python_chess(engine: Engine) -> None:
    """python-chess uses force and go for every move, and any error line is fatal to it."""
    client = engine.cecp()
    client.send("new")
    if client.features.get("name") != "0":
        client.send("name BOT Some Opponent")
    client.send("rating 0 1500", "computer", "force")
    client.play(OFF_BOOK)
    for clock in (300, 280):
        client.send(f"level 0 0:0{clock // 100} 0.0", f"time {clock}", "otim 300")
        client.send("nopost", "easy")
        client.go()
        client.sync()
        client.send("force")
        client.play_any()
    client.send("result *")
    client.sync()


@case
def client_pychess(engine: Engine) -> None:
    """PyChess ends each analysis with an empty board, then sets up the next position."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.start_analysis()
    client.send("exit", "setboard 8/8/8/8/8/8/8/8 w - - 0 1")
    lines = client.ping()
    forbid(MOVE, lines, "unexpected move")
    forbid("tellusererror (?!.*8/8/8/8/8/8/8/8)", lines, "PyChess opens a dialog for this")
    client.send("force")
    client.set_board(BLACK_ON_MOVE)
    client.start_analysis()


@case
def version1_colors(engine: Engine) -> None:
    """Without protover, moves come bare and white/black come before go."""
    client = Cecp(engine.start())
    client.send("xboard")
    client.new_game(OFF_BOOK)
    client.send("level 40 5 0", "sd 3", "black", "time 30000", "otim 30000", "white")
    client.go()
    client.play_any()
    client.expect_move()


@case
def version1_edit(engine: Engine) -> None:
    """edit sets up a position and keeps the side to move, which a2a3 made Black."""
    client = Cecp(engine.start())
    client.send("xboard")
    client.new_game("a2a3")
    client.send("edit", "#", "Kg1", "Pf2", "Pg2", "Ph2", "c", "Kg8", "Rd8", "Pg7", ".")
    client.board = chess.Board("3r2k1/6p1/8/8/8/8/5PPP/6K1 b - - 0 1")
    client.limit_depth()
    client.go()
    check(client.board.is_checkmate(), "missed the mate in one of the edited position")


@case
def uci_search(engine: Engine) -> None:
    """As a first command, uci selects UCI; searches by depth and by clock then work."""
    client = engine.uci()
    check(matching("id name .", client.greeting), "no 'id name' before uciok")
    client.send("ucinewgame")
    for limits in ("depth 3", "wtime 600000 btime 500 winc 0 binc 0"):
        client.position(f"{OFF_BOOK} g1f3")
        forbid(COMPLAINT, client.ready(), "a valid command was refused")
        client.send(f"go {limits}")
        client.expect_best_move(PROMPTLY)


@case
def uci_stop(engine: Engine) -> None:
    """isready is answered during a search and leaves it running; stop ends it."""
    client = engine.uci()
    client.position(OFF_BOOK)
    client.ready()
    client.send("go infinite")
    lines = client.process.watch() + client.ready(PROMPTLY) + client.process.watch()
    forbid("bestmove", lines, "the search ended before stop")
    client.send("stop")
    client.expect_best_move(PROMPTLY)
