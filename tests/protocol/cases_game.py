"""Cases on moves, positions, take-backs, results and Chess960."""

from __future__ import annotations

import chess

from client.failures import check
from client.replies import DRAW_CLAIM, MOVE, RESIGN, RESULT, forbid, matching, move_text
from driver import OFF_BOOK, Cecp, Engine
from runner import Suite

case = Suite()

CASTLING_MATES = "8/8/8/8/8/8/R7/R3K2k w Q - 0 1"
KNIGHT_PROMOTION_MATES = "6nr/5Ppk/6pp/8/8/8/8/K7 w - - 0 1"
KNIGHT_SHUFFLE = "g1f3 g8f6 f3g1 f6g8"


def expect_mate_in_one(client: Cecp) -> list[str]:
    client.limit_depth()
    lines = client.go()
    check(client.board.is_checkmate(), f"{lines[-1]!r} misses the mate in one")
    return lines


def expect_draw_claim(engine: Engine, fen: str, moves: str = "") -> None:
    """Insist on a claim in the given position, or with the engine's move from it."""
    client = engine.cecp()
    client.new_game(moves, fen)
    client.limit_depth()
    if not matching(DRAW_CLAIM, client.ping()):
        client.send("go")
        lines = client.process.until(f"{MOVE}|{RESULT}", "a move or a result") + client.ping()
        check(matching(DRAW_CLAIM, lines), "the draw was not claimed")


@case
def move_force_and_go(engine: Engine) -> None:
    """Force mode only records moves; go takes the side on move and keeps playing it."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.limit_depth()
    client.expect_no_move()
    for _ in chess.COLORS:
        client.go()
        client.sync()
        client.play_any()
        client.expect_move()


@case
def move_playother(engine: Engine) -> None:
    """playother takes the side that is not on move and waits."""
    client = engine.cecp()
    client.need("playother")
    client.new_game(f"{OFF_BOOK} g1f3")
    client.limit_depth()
    client.send("playother")
    client.expect_no_move()
    client.play_any()
    client.expect_move()


@case
def move_illegal(engine: Engine) -> None:
    """Illegal moves are refused and change nothing: pins, lost rights, late en passant."""
    client = engine.cecp()
    client.new_game("e2e4 e7e6 e4e5 d7d5 g1f3 f8b4 f1e2 a7a6 h1g1 a6a5 g1h1 h7h6")
    illegal = "d4 O-O exd6 Ra5" if client.has("san") else "d2d4 e1g1 e5d6 a1a5 g7g6 c4c5"
    for text in illegal.split():
        client.expect_refusal(text)
    client.play("c2c3")
    client.limit_depth()
    client.go()


@case
def move_special_input(engine: Engine) -> None:
    """En passant, under-promotion and both castlings move the right pieces."""
    client = engine.cecp()
    client.new_game("e2e4 g8f6 e4e5 d7d5 e5d6 c8g4 d6c7 d8d5 c7b8n d5d6 b8a6 e8c8")
    client.play("g1f3 d8d7 f1e2 c8d8 e1g1 h7h6 f1e1 h6h5 a6c5")
    client.limit_depth()
    client.go()


@case
def move_special_output(engine: Engine) -> None:
    """Castling and under-promotion are written in a form that clients accept."""
    client = engine.cecp()
    for fen in (CASTLING_MATES, KNIGHT_PROMOTION_MATES):
        client.new_game(fen=fen)
        client.sync()
        expect_mate_in_one(client)
        client.ping()


@case
def move_undo(engine: Engine) -> None:
    """undo restores captured pieces, promoted pawns, en passant and castling rights."""
    client = engine.cecp()
    client.new_game("e2e4 a7a6 g1f3 a6a5 f1e2 a5a4 e4e5 d7d5")
    for _ in range(2):
        client.play("e5d6 h7h6 d6c7 h6h5 c7b8q a8b8 e1g1")
        for _ in range(7):
            client.take_back("undo")
    client.limit_depth()
    client.go()


@case
def move_remove(engine: Engine) -> None:
    """remove takes back a move of each side, and the engine keeps its colour."""
    client = engine.cecp()
    client.new_game(OFF_BOOK)
    client.limit_depth()
    client.go()
    for _ in range(2):
        client.play("g7g6")
        client.expect_move()
        client.take_back("remove")
        client.sync()


@case
def move_undo_after_mate(engine: Engine) -> None:
    """After a finished game the user may step back and have the engine play on."""
    client = engine.cecp()
    client.new_game("f2f3 e7e5 g2g4")
    expect_mate_in_one(client)
    client.send("result 0-1 {Black mates}", "force")
    client.ping()
    client.take_back("undo")
    client.take_back("undo")
    client.go()


@case
def setboard_fields(engine: Engine) -> None:
    """setboard honours the side to move, the castling rights and the en passant square."""
    client = engine.cecp()
    client.new_game(fen="r3k2r/p7/8/8/3pP3/8/7P/R3K2R b Kq e3 0 20")
    client.expect_refusal("O-O" if client.has("san") else "e8g8")
    client.play("d4e3")
    client.expect_refusal("O-O-O" if client.has("san") else "e1c1")
    client.play("e1g1 e8c8")
    client.limit_depth()
    client.go()


@case
def setboard_illegal(engine: Engine) -> None:
    """Impossible positions never crash or hang the engine, and new recovers from them."""
    client = engine.cecp()
    client.need("setboard")
    for fen in (
        "8/8/8/8/8/8/8/8 w - - 0 1",
        "/".join(["KKKKKKKK"] * 8) + " w - - 0 1",
        "4k3/8/8/8/8/8/8/4R1K1 w - - 0 1",
        "P3k3/8/8/8/8/8/8/4K2p w - - 0 1",
    ):
        client.send("new", "force", "easy", f"setboard {fen}", "st 1", "sd 2", "go")
        client.ping()
    client.new_game(OFF_BOOK)
    client.limit_depth()
    client.go()


@case
def result_engine_mates(engine: Engine) -> None:
    """A mating move is followed by the result, even on the hundredth quiet half-move."""
    client = engine.cecp()
    client.new_game(fen="6k1/5ppp/8/8/8/8/8/3R2K1 w - - 99 80")
    expect_mate_in_one(client)
    lines = client.ping()
    forbid("1/2|0-1", lines, "wrong result")
    check(matching(r"1-0 \{.*\}", lines), "no '1-0 {comment}' after the mate")


@case
def result_no_legal_move(engine: Engine) -> None:
    """When it is mated or stalemated, the engine announces the result and does not move."""
    client = engine.cecp()
    for fen, last_move, verdict in (
        ("6k1/R7/8/8/8/8/8/1R4K1 w - - 0 1", "b1b8", rf"1-0 \{{.*\}}|{RESIGN}"),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "g1g6", r"1/2-1/2 \{.*\}"),
    ):
        client.new_game(last_move, fen)
        client.limit_depth()
        client.send("go")
        lines = client.ping()
        forbid(MOVE, lines, "moved without a legal move")
        check(matching(verdict, lines), f"no result announced in {client.board.fen()}")


@case
def result_repetition(engine: Engine) -> None:
    """A losing engine claims a third occurrence, by 'offer draw' or by a result."""
    shuffle = "b1a1 h8g8 a1b1 g8h8"
    expect_draw_claim(engine, "7k/R7/8/8/8/8/8/1K6 w - - 0 1", f"{shuffle} {shuffle} b1a1")


@case
def result_fifty_moves(engine: Engine) -> None:
    """A losing engine claims the hundredth quiet half-move, counting on from the FEN."""
    expect_draw_claim(engine, "8/8/8/3k4/8/8/8/R3K3 w - - 98 80", "a1a2")


@case
def result_bare_kings(engine: Engine) -> None:
    """Taking the last piece is followed by a draw claim."""
    expect_draw_claim(engine, "8/8/3k4/8/8/8/6q1/7K w - - 0 60")


@case
def result_no_false_claim(engine: Engine) -> None:
    """No result for a second occurrence, 99 quiet half-moves, or knight against bishop."""
    client = engine.cecp()
    for fen, moves in (
        ("", f"{OFF_BOOK} {KNIGHT_SHUFFLE}"),
        ("8/8/3k4/8/8/8/7r/R3K3 w - - 98 80", ""),
        ("8/2b5/3k4/8/8/8/2N5/4K3 w - - 0 60", ""),
    ):
        client.new_game(moves, fen)
        client.limit_depth()
        client.go()
        forbid(RESULT, client.ping(), "the game is not over, so this forfeits it")


@case
def result_draw_offer(engine: Engine) -> None:
    """A draw offer is ignored or answered by 'offer draw'; the game goes on either way."""
    client = engine.cecp()
    client.need("draw")
    client.new_game(OFF_BOOK)
    client.limit_depth()
    client.go()
    client.send("draw")
    forbid(RESULT, client.sync(), "an offer must not be accepted with a result")
    client.play_any()
    client.expect_move()


@case
def chess960_input(engine: Engine) -> None:
    """O-O and O-O-O are understood with Shredder-FEN and X-FEN rights; new ends the variant."""
    client = engine.cecp()
    for rights in ("GBgb", "KQkq"):
        fen = f"1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w {rights} - 0 1"
        client.new_game("f1g1 f8b8 f1e1 d8e8 g1h1 c8d8", fen, chess960=True)
        client.limit_depth()
        client.go()
    client.new_game("e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8 f1e1")
    client.sync()


@case
def chess960_output(engine: Engine) -> None:
    """The engine writes its own Chess960 castling as O-O or O-O-O."""
    client = engine.cecp()
    client.new_game(fen="8/8/8/8/8/8/R7/R2K3k w A - 0 1", chess960=True)
    text = move_text(expect_mate_in_one(client)[-1])
    check(text.startswith("O-O-O"), f"castling written as {text}")
