#!/usr/bin/env python3
"""Estimate what a step in each parameter of the search is worth, all from the same games.

  screen.py openings.epd --pairs 2000 --log screen.jsonl

In each pair of games, one side has every parameter a step up or down at random, and the other
side has the opposite. The engine must be built with `make FEATURES=tune`. A run adds to its log,
which holds only for one build. Needs python-chess.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import statistics
import subprocess
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import chess
import chess.engine

STEPS_IN_RANGE = 6
ELO_PER_SCORE = 1600 / math.log(10)
# The model of docs/uci.md.
HALF_CP, SPREAD_CP = 100, 37
DECIDED_CP = 220
LEVEL_CP = 20
MAX_PLIES = 110
FITTING_ROUNDS = 20

Steps = dict[str, tuple[int, int]]
Pair = tuple[dict[str, int], float]


def read_steps(program: str) -> Steps:
    """Each parameter's lower and higher value."""
    steps = {}
    for line in subprocess.check_output([program, "spsa"], text=True).splitlines():
        name, _, *numbers = line.split(", ")
        value, least, most = map(int, numbers[:3])
        step = max(1, round((most - least) / STEPS_IN_RANGE))
        steps[name] = (max(least, value - step), min(most, value + step))
    return steps


def expected_score(cp: int) -> float:
    return 0.5 + (math.tanh((cp - HALF_CP) / SPREAD_CP / 2) + math.tanh((cp + HALF_CP) / SPREAD_CP / 2)) / 4


def is_settled(scores: list[int]) -> bool:
    """Whether more moves would say little about the players."""
    is_decided = len(scores) >= 2 and (min(scores[-2:]) > DECIDED_CP or max(scores[-2:]) < -DECIDED_CP)
    is_level = len(scores) >= 6 and max(map(abs, scores[-4:])) < LEVEL_CP
    return is_decided or is_level or len(scores) >= MAX_PLIES


def play(white: chess.engine.SimpleEngine, black: chess.engine.SimpleEngine, fen: str, seconds: float) -> float:
    """White's score, or what both sides expect of it."""
    board, game = chess.Board(fen), object()
    scores: list[int] = []
    while not is_settled(scores):
        if board.is_game_over() or board.is_repetition():
            return float(not board.turn) if board.is_checkmate() else 0.5
        mover = white if board.turn else black
        found = mover.play(board, chess.engine.Limit(time=seconds), game=game, info=chess.engine.INFO_SCORE)
        scores.append(found.info["score"].white().score(mate_score=10_000))
        assert found.move
        board.push(found.move)
    return statistics.mean(map(expected_score, scores[-2:]))


def play_pair(program: str, steps: Steps, seconds: float, fen: str) -> Pair:
    """The direction of each of the first side's steps, and that side's lead."""
    signs = {name: random.choice((-1, 1)) for name in steps}
    start = partial(chess.engine.SimpleEngine.popen_uci, program)
    with start() as first, start() as second:
        for engine, side in ((first, 1), (second, -1)):
            engine.configure({"Move Overhead": 0} | {name: steps[name][sign == side] for name, sign in signs.items()})
        return signs, (play(first, second, fen, seconds) - play(second, first, fen, seconds)) / 2


def fit(pairs: list[Pair]) -> tuple[dict[str, float], float]:
    """Each higher value's lead over the lower one, by least squares, and their standard error."""
    effects = dict.fromkeys(pairs[0][0], 0.0)
    rests = [lead for _, lead in pairs]
    for name in list(effects) * FITTING_ROUNDS:
        column = [signs[name] for signs, _ in pairs]
        change = statistics.fmean(sign * rest for sign, rest in zip(column, rests, strict=True))
        effects[name] += change
        rests = [rest - sign * change for sign, rest in zip(column, rests, strict=True)]
    return effects, math.hypot(*rests) / (len(pairs) - len(effects))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("openings", type=Path, help="one FEN a line; uneven ones tell more")
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--pairs", type=int, default=2000)
    parser.add_argument("--seconds", type=float, default=0.035, help="for each move")
    parser.add_argument("--concurrency", type=int, default=2)
    args = parser.parse_args()
    steps = read_steps(args.engine)
    fens = random.choices(args.openings.read_text().strip().splitlines(), k=args.pairs)
    with Pool(args.concurrency) as pool, args.log.open("a") as log:
        for pair in pool.imap_unordered(partial(play_pair, args.engine, steps, args.seconds), fens):
            print(json.dumps(pair), file=log, flush=True)
    pairs: list[Pair] = [json.loads(line) for line in args.log.read_text().splitlines()]
    if len(pairs) <= 2 * len(steps):
        parser.exit(1, f"{len(pairs)} pairs are too few for {len(steps)} parameters\n")
    effects, error = fit(pairs)
    print(f"{len(pairs)} pairs; Elo of the second value over the first, each ±{1.96 * error * ELO_PER_SCORE:.1f}")
    for name in sorted(effects, key=lambda name: -abs(effects[name])):
        print(f"{effects[name] * ELO_PER_SCORE:+6.1f}  {name} {steps[name]}")


if __name__ == "__main__":
    main()
