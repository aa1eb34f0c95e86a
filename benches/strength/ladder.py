#!/usr/bin/env python3
"""Play each level against the one below it, from the start position and to the end.

  ladder.py --games 200 --first 1 --last 19

Prints each step's score, and the Elo gained since the level below the first. Needs python-chess.
"""

from __future__ import annotations

import argparse
from multiprocessing import Pool

import chess

from match import Side, Spec, play
from stats import Tally, elo

# Levels count nodes, so only full strength uses this clock.
TIME_CONTROL = "10+0.1"


def step(program: str, level: int, games: int) -> Tally:
    settings = [[f"cmd={program}", f"option.Level={own}", "option.Hash=4"] for own in (level, level - 1)]
    sides = [Side(Spec.parse(words, TIME_CONTROL)) for words in settings]
    tally = Tally()
    for _ in range(games // 2):
        tally.add(*(play(sides, chess.STARTING_FEN, colour, play_out=True).score for colour in chess.COLORS))
    for side in sides:
        side.close()
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--games", type=int, default=200, help="for each step")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--last", type=int, default=19)
    parser.add_argument("--concurrency", type=int, default=2)
    args = parser.parse_args()
    total = 0.0
    with Pool(args.concurrency) as pool:
        levels = range(args.first, args.last + 1)
        steps = {level: pool.apply_async(step, (args.engine, level, args.games)) for level in levels}
        for level, pending in steps.items():
            tally = pending.get()
            total += elo(tally.mean())
            print(f"level {level:2}: {tally}  total {total:+.0f}", flush=True)


if __name__ == "__main__":
    main()
