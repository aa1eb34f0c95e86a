#!/usr/bin/env python3
"""Play two engines against each other and report the first one's Elo, with a 95% interval.

  match.py --engine cmd=target/release/engine proto=xboard --engine cmd=stockfish \\
           --tc 10+0.1 --games 200
  match.py --engine cmd=./new --engine cmd=./old --openings openings.epd --tc 1+0.01 --games 5000 --sprt 0 15

Engine settings: cmd, name, proto (uci or xboard), tc, nodes, option.NAME. Each opening is played
with both colours. Exits 1 if the first engine forfeits a game, scores below --at-least, or does
not pass --sprt. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass
from multiprocessing import Event, Process, Queue
from multiprocessing.synchronize import Event as Flag
from pathlib import Path

import chess
import chess.pgn

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))

from client.clocks import CLOCK_MARGIN, Clock
from client.failures import Failure, Resignation
from client.players import Player, is_claimable
from client.replies import legal_move
from openings import generate
from sides import Side, Spec
from stats import SPRT_BOUND, Tally, elo

MATE_CP = 30_000
MIN_CLOCK_S = 0.01  # some engines take a clock of zero for no limit
NODES_TIMEOUT_S = 60.0
WON_CP = 700
WON_PLIES = 8
DRAWN_CP = 10
DRAWN_PLIES = 16
DRAWN_FROM_PLY = 70


@dataclass
class Game:
    """The result of one game."""

    score: float  # of the first engine
    ending: str
    forfeiter: int | None  # the engine that forfeited
    pgn: str


def adjudicate(white_scores: list[int | None]) -> float | None:
    """White's result once both engines have agreed on it for long enough."""
    won = white_scores[-WON_PLIES:]
    for sign, result in ((1, 1.0), (-1, 0.0)):
        if len(won) == WON_PLIES and all(s is not None and sign * s >= WON_CP for s in won):
            return result
    level = all(s is not None and abs(s) <= DRAWN_CP for s in white_scores[-DRAWN_PLIES:])
    return 0.5 if level and len(white_scores) >= DRAWN_FROM_PLY else None


def white_score(player: Player, turn: chess.Color) -> int | None:
    """The player's last score, from White's point of view."""
    if not (variations := player.variations()):
        return None
    last = variations[-1]
    score = (MATE_CP if last.score > 0 else -MATE_CP) if last.is_mate else last.score
    return score if turn == chess.WHITE else -score


def play_moves(board: chess.Board, players: list[Player], play_out: bool) -> tuple[float, str]:
    """Play `board` out, and return White's result and how the game ended.

    `players` is indexed by colour. If a Failure is raised, the side to move is at fault.
    """
    clocks = [Clock(player.setup.control) for player in players]
    white_scores: list[int | None] = []
    while True:
        if outcome := board.outcome():
            result = 0.5 if outcome.winner is None else float(outcome.winner)
            return result, outcome.termination.name.lower()
        if is_claimable(board):
            return 0.5, "repetition or fifty moves"
        if not play_out and (verdict := adjudicate(white_scores)) is not None:
            return verdict, "adjudication"
        player, clock = players[board.turn], clocks[board.turn]
        start = time.monotonic()
        allowed = NODES_TIMEOUT_S if player.setup.nodes else clock.remaining + CLOCK_MARGIN
        text = player.think(board, [max(each.remaining, MIN_CLOCK_S) for each in clocks], clock.moves_to_go, allowed)
        clock.charge(time.monotonic() - start)
        white_scores.append(white_score(player, board.turn))
        board.push(legal_move(board, text))


def play(sides: list[Side], fen: str, first_colour: bool, play_out: bool) -> Game:
    board = chess.Board(fen)
    by_colour = [sides[colour != first_colour] for colour in (chess.BLACK, chess.WHITE)]
    for side in sides:
        side.player.new_game(board)
    forfeiter = None
    try:
        white, ending = play_moves(board, [side.player for side in by_colour], play_out)
    except Failure as fault:
        white = float(board.turn == chess.BLACK)
        ending = fault.kind
        index = int(board.turn != first_colour)
        forfeiter = None if isinstance(fault, Resignation) else index
        sides[index].close()
        sides[index] = Side(sides[index].spec)
    record = chess.pgn.Game.from_board(board)
    record.headers.update(
        White=by_colour[chess.WHITE].spec.name, Black=by_colour[chess.BLACK].spec.name,
        Result={1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}[white], Termination=ending,
    )
    return Game(white if first_colour == chess.WHITE else 1 - white, ending, forfeiter, str(record))


def play_pairs(specs: list[Spec], fens: list[str], play_out: bool, stop: Flag, results: Queue) -> None:
    """One worker of the match. It plays pairs of games until told to stop, and then reports None."""
    sides: list[Side] = []
    try:
        sides.extend(Side(spec) for spec in specs)
        for fen in fens:
            if stop.is_set():
                break
            results.put([play(sides, fen, colour, play_out) for colour in chess.COLORS])
    except Failure as fault:
        sys.exit(f"an engine failed before a game began: {fault}")
    finally:
        for side in sides:
            side.close()
        results.put(None)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--engine", nargs="+", action="append", required=True, metavar="KEY=VALUE")
    add("--openings", type=Path, help="one FEN or EPD a line (default: the first engine makes some)")
    add("--tc", default="10+0.1", help="[moves/]seconds[+increment] (default 10+0.1)")
    add("--games", type=int, default=200)
    add("--minutes", type=float, default=float("inf"), help="start no pair after this long")
    add("--concurrency", type=int, default=2)
    add("--sprt", type=float, nargs=2, metavar=("ELO0", "ELO1"))
    add("--at-least", type=float, metavar="ELO")
    add("--play-out", action="store_true", help="adjudicate nothing")
    add("--seed", type=int, help="fixes the order of the openings")
    add("--pgn", type=Path, help="append the games to this file")
    args = parser.parse_args()
    if len(args.engine) != 2:
        parser.error("give --engine twice")
    return args


def main() -> int:
    args = arguments()
    specs = [Spec.parse(words, args.tc) for words in args.engine]
    if args.openings:
        lines = args.openings.read_text().splitlines()
    else:
        lines = generate(specs[0].cmd[0], (args.games + 1) // 2, args.seed)
    fens = [" ".join(line.split()[:4]) for line in lines if line.strip()]
    random.Random(args.seed).shuffle(fens)
    fens = fens[: (args.games + 1) // 2]

    stop = Event()
    results: Queue[list[Game] | None] = Queue()
    workers = [
        Process(target=play_pairs, args=(specs, fens[worker :: args.concurrency], args.play_out, stop, results))
        for worker in range(args.concurrency)
    ]
    for worker in workers:
        worker.start()

    tally = Tally()
    passed = None
    forfeits: Counter[tuple[int, str]] = Counter()
    began = reported = time.monotonic()
    for _ in workers:
        for pair in iter(results.get, None):
            tally.add(pair[0].score, pair[1].score)
            forfeits.update((game.forfeiter, game.ending) for game in pair if game.forfeiter is not None)
            if args.pgn:
                with args.pgn.open("a") as out:
                    out.writelines(f"{game.pgn}\n\n" for game in pair)
            if args.sprt and passed is None and abs(llr := tally.llr(*args.sprt)) >= SPRT_BOUND:
                passed = llr > 0
            if passed is not None or time.monotonic() - began > 60 * args.minutes:
                stop.set()
            if time.monotonic() - reported > 60:
                reported = time.monotonic()
                print(tally, file=sys.stderr, flush=True)
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers) or not sum(tally.pairs):
        print("the match broke off")
        return 1

    faults = ", ".join(f"{specs[who].name} {kind} x{n}" for (who, kind), n in forfeits.items())
    verdict = {True: "passed", False: "failed", None: "undecided"}[passed]
    sprt = f"  SPRT {verdict}" if args.sprt else ""
    print(f"{specs[0].name} v {specs[1].name}: {tally}{sprt}  forfeits: {faults or 'none'}")
    too_weak = args.at_least is not None and elo(tally.mean()) < args.at_least
    return int(too_weak or any(who == 0 for who, _ in forfeits) or bool(args.sprt and not passed))


if __name__ == "__main__":
    sys.exit(main())
