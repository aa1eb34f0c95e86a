#!/usr/bin/env python3
"""Fit the chance to win against the reported score, from the engine's games against itself.

  fit_scores.py openings.epd --games 400

The model is 1 / (1 + exp((half - score) / spread)). A `half` of 100 means that the scale is
right; otherwise multiply NETWORK_UNITS_PER_PAWN by half / 100. Needs python-chess.
"""

from __future__ import annotations

import argparse
import math
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import chess
import chess.engine

FITTED_CP = 400
DECIDED_CP = 700
BIN_CP = 5


def play(program: str, nodes: int, fens: list[str]) -> Counter[tuple[int, bool]]:
    """Counts how often each score was held by a side that went on to win, or not to."""
    counts: Counter[tuple[int, bool]] = Counter()
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        for fen in fens:
            board = chess.Board(fen)
            scores = [0]
            while abs(scores[-1]) < DECIDED_CP and not is_over(board):
                found = engine.play(board, chess.engine.Limit(nodes=nodes), game=fen, info=chess.engine.INFO_SCORE)
                scores.append(found.info["score"].white().score(mate_score=10_000))
                assert found.move
                board.push(found.move)
            for sign in (1, -1):
                has_won = sign * scores[-1] >= DECIDED_CP
                counts.update((BIN_CP * round(sign * cp / BIN_CP), has_won) for cp in scores[1:] if abs(cp) <= FITTED_CP)
    return counts


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition()


def log_loss(counts: Counter[tuple[int, bool]], model: tuple[int, int]) -> float:
    half, spread = model
    return sum(n * math.log1p(math.exp((half - cp) / spread * (1 if won else -1))) for (cp, won), n in counts.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("openings", type=Path, help="one FEN a line")
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--nodes", type=int, default=20_000, help="for each move")
    parser.add_argument("--concurrency", type=int, default=2)
    args = parser.parse_args()
    fens = args.openings.read_text().splitlines()[: args.games]
    with Pool(args.concurrency) as pool:
        shares = [fens[worker :: args.concurrency] for worker in range(args.concurrency)]
        counts: Counter[tuple[int, bool]] = sum(pool.map(partial(play, args.engine, args.nodes), shares), Counter())
    models = [(half, spread) for half in range(40, 300) for spread in range(10, 150)]
    half, spread = min(models, key=partial(log_loss, counts))
    print(f"{len(fens)} games, {counts.total() // 2} positions: half {half}, spread {spread}")


if __name__ == "__main__":
    main()
