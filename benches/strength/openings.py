#!/usr/bin/env python3
"""Print varied, roughly level openings, one FEN a line.

  openings.py --count 200 --seed 1 > openings.epd

Each is a few moves drawn from the engine's best lines. Needs python-chess.
"""

from __future__ import annotations

import argparse
import random

import chess
import chess.engine

PLIES = 10
LINES = 5
SEARCH_LIMIT = chess.engine.Limit(nodes=3000)
MAX_CONCESSION_CP = 50
MAX_LEAD_CP = 90


def opening(engine: chess.engine.SimpleEngine, rng: random.Random) -> str | None:
    """A position, unless one side is clearly better in it."""
    board = chess.Board()
    game = object()
    score = 0
    for _ in range(PLIES):
        lines = engine.analyse(board, SEARCH_LIMIT, multipv=LINES, game=game)
        scored = [(line["score"].relative.score(mate_score=10_000), line["pv"][0]) for line in lines]
        best_score, _ = scored[0]
        good = [(score, move) for score, move in scored if score >= best_score - MAX_CONCESSION_CP]
        score, move = rng.choice(good)
        board.push(move)
        if board.is_game_over():
            return None
    return board.fen() if abs(score) <= MAX_LEAD_CP else None


def generate(program: str, count: int, seed: int | None) -> list[str]:
    rng = random.Random(seed)
    found: dict[str, None] = {}
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        while len(found) < count:
            if fen := opening(engine, rng):
                found[fen] = None
    return list(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print("\n".join(generate(args.engine, args.count, args.seed)))


if __name__ == "__main__":
    main()
