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
from openings import generate
from players import Forfeit, Player, Spec, launch
from stats import SPRT_BOUND, Tally, elo

LATE_S = 0.1  # the referee's own latency on a busy machine is not the engine's fault
NODES_TIMEOUT_S = 60.0
WON_CP, WON_PLIES = 700, 8
DRAWN_CP, DRAWN_PLIES, DRAWN_FROM_PLY = 10, 16, 70


@dataclass
class Game:
    score: float  # of the first engine
    ending: str
    culprit: int | None  # the engine that forfeited
    pgn: str


def adjudicate(white_scores: list[int | None]) -> float | None:
    """White's result once both engines have agreed on it for long enough."""
    won = white_scores[-WON_PLIES:]
    for sign, result in ((1, 1.0), (-1, 0.0)):
        if len(won) == WON_PLIES and all(s is not None and sign * s >= WON_CP for s in won):
            return result
    level = all(s is not None and abs(s) <= DRAWN_CP for s in white_scores[-DRAWN_PLIES:])
    return 0.5 if level and len(white_scores) >= DRAWN_FROM_PLY else None


def referee(board: chess.Board, sides: dict[bool, Player], play_out: bool) -> tuple[float, str]:
    """Play `board` to its end and return White's result; a Forfeit is the side to move's."""
    clocks = {colour: player.spec.base for colour, player in sides.items()}
    white_scores: list[int | None] = []
    while True:
        if outcome := board.outcome():
            result = 0.5 if outcome.winner is None else float(outcome.winner)
            return result, outcome.termination.name.lower()
        if board.halfmove_clock >= 100 or board.is_repetition(3):
            return 0.5, "repetition or fifty moves"
        if not play_out and (verdict := adjudicate(white_scores)) is not None:
            return verdict, "adjudication"
        player, start = sides[board.turn], time.monotonic()
        allowed = NODES_TIMEOUT_S if player.spec.nodes else clocks[board.turn] + LATE_S
        text, score = player.think(board, clocks, start + allowed)
        left = max(0.0, clocks[board.turn] - (time.monotonic() - start))
        clocks[board.turn] = left + player.spec.increment
        white_scores.append(score if score is None or board.turn == chess.WHITE else -score)
        board.push(legal_move(board, text))


def legal_move(board: chess.Board, text: str) -> chess.Move:
    for parse in (board.parse_uci, board.parse_san):
        try:
            if move := parse(text):
                return move
        except ValueError:
            continue
    raise Forfeit("illegal move")


def play(players: list[Player], fen: str, first_colour: bool, play_out: bool) -> Game:
    board = chess.Board(fen)
    sides = {first_colour: players[0], not first_colour: players[1]}
    for player in players:
        player.new_game(board)
    culprit = None
    try:
        white, ending = referee(board, sides, play_out)
    except Forfeit as fault:
        white, ending = float(board.turn == chess.BLACK), str(fault)
        index = int(board.turn != first_colour)
        culprit = None if ending == "resignation" else index
        players[index].close()
        players[index] = launch(players[index].spec)
    record = chess.pgn.Game.from_board(board)
    record.headers.update(
        White=sides[chess.WHITE].spec.name, Black=sides[chess.BLACK].spec.name,
        Result={1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}[white], Termination=ending,
    )
    return Game(white if first_colour == chess.WHITE else 1 - white, ending, culprit, str(record))


def table(specs: list[Spec], fens: list[str], play_out: bool, stop: Flag, results: Queue) -> None:
    """One seat of the match: play pairs until told to stop, then report None."""
    players: list[Player] = []
    try:
        players.extend(launch(spec) for spec in specs)
        for fen in fens:
            if stop.is_set():
                break
            results.put([play(players, fen, colour, play_out) for colour in chess.COLORS])
    except Forfeit as fault:
        sys.exit(f"an engine failed before a game began: {fault}")
    finally:
        for player in players:
            player.close()
        results.put(None)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--engine", nargs="+", action="append", required=True, metavar="KEY=VALUE")
    add("--openings", type=Path, help="one FEN or EPD a line (default: the first engine makes some)")
    add("--tc", default="10+0.1", help="seconds+increment (default 10+0.1)")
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
    seats = [
        Process(target=table, args=(specs, fens[seat :: args.concurrency], args.play_out, stop, results))
        for seat in range(args.concurrency)
    ]
    for seat in seats:
        seat.start()

    tally, passed = Tally(), None
    forfeits: Counter[tuple[int, str]] = Counter()
    began = reported = time.monotonic()
    for _ in seats:
        for pair in iter(results.get, None):
            tally.add(pair[0].score, pair[1].score)
            forfeits.update((game.culprit, game.ending) for game in pair if game.culprit is not None)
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
    for seat in seats:
        seat.join()
    if any(seat.exitcode for seat in seats) or not sum(tally.pairs):
        print("the match broke off")
        return 1

    faults = ", ".join(f"{specs[who].name} {kind} x{n}" for (who, kind), n in forfeits.items())
    verdict = {True: "passed", False: "failed", None: "undecided"}[passed]
    sprt = f"  SPRT {verdict}" if args.sprt else ""
    print(f"{specs[0].name} v {specs[1].name}: {tally}{sprt}  forfeits: {faults or 'none'}")
    too_weak = args.at_least is not None and elo(tally.mean_and_variance()[0]) < args.at_least
    return int(too_weak or any(who == 0 for who, _ in forfeits) or bool(args.sprt and not passed))


if __name__ == "__main__":
    sys.exit(main())
