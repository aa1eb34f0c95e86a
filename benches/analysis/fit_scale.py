#!/usr/bin/env python3
"""Fit the curve that brings the engine's scores to Lichess's scale, for src/analysis/judging/scale.rs.

  fit_scale.py evaluated.tsv [more.tsv ...]

Each line is a game from Lichess's open database. Its last two fields, between tabs, are the moves in
coordinates and Lichess's centipawns for White after each. Needs python-chess.
"""

from __future__ import annotations

import argparse
import math
import random
import statistics
from itertools import product
from pathlib import Path

import chess.engine

LIMIT = 1000


def winning_chances(centipawns: float) -> float:
    return 100 / (1 + math.exp(-0.00368208 * max(-LIMIT, min(LIMIT, centipawns))))


def positions(files: list[Path]) -> list[tuple[list[str], int]]:
    """The moves that lead to each position, with Lichess's score."""
    found = []
    for line in (line for file in files for line in file.read_text().splitlines() if line.strip()):
        moves, scores = (field.split() for field in line.split("\t")[-2:])
        found += [(moves[: ply + 1], int(score)) for ply, score in enumerate(scores)]
    return found


def our_score(engine: chess.engine.SimpleEngine, moves: list[str], nodes: int) -> int | None:
    """The engine's centipawns for White, or None for a mate, which needs no scale."""
    board = chess.Board()
    for move in moves:
        board.push_uci(move)
    if board.is_game_over():
        return None
    return engine.analyse(board, chess.engine.Limit(nodes=nodes))["score"].white().score()


def scaled(ours: int, base: int, growth: int) -> float:
    return ours * (base + growth * min(abs(ours), LIMIT) / 100) / 100


def error(pairs: list[tuple[int, int]], base: int, growth: int) -> float:
    """The root mean square of the difference in winning chances."""
    squares = ((winning_chances(scaled(ours, base, growth)) - winning_chances(theirs)) ** 2 for ours, theirs in pairs)
    return math.sqrt(statistics.fmean(squares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--positions", type=int, default=1500)
    parser.add_argument("--nodes", type=int, default=50_000)
    args = parser.parse_args()

    known = positions(args.files)
    sample = random.Random(1).sample(known, min(args.positions, len(known)))
    with chess.engine.SimpleEngine.popen_uci(args.engine) as engine:
        scored = [(our_score(engine, moves, args.nodes), theirs) for moves, theirs in sample]
    pairs = [(ours, theirs) for ours, theirs in scored if ours is not None]
    base, growth = min(product(range(40, 250, 2), range(-4, 30)), key=lambda curve: error(pairs, *curve))

    print("our score   positions   Lichess's, as a share of ours (median)")
    for low, high in (25, 50), (50, 100), (100, 200), (200, 400), (400, 700):
        if shares := [theirs / ours for ours, theirs in pairs if low <= abs(ours) < high]:
            print(f"{low:>3} to {high:<3}  {len(shares):>9}   {statistics.median(shares):.2f}")
    before = error(pairs, 100, 0)
    after = error(pairs, base, growth)
    print(f"winning chances differ by {before:.1f} points unscaled, and by {after:.1f} with")
    print(f"const BASE_PERCENT: i32 = {base};")
    print(f"const PERCENT_PER_PAWN: i32 = {growth};")


if __name__ == "__main__":
    main()
