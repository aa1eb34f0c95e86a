#!/usr/bin/env python3
"""Compare the blunders that `engine annotate` marks with those of a deep reference engine.

  blunders.py games.pgn --games 30 --cache reference.json

Both are judged by the formula of docs/analysis.md. Needs python-chess.
"""

from __future__ import annotations

import argparse
import json
import math
import subprocess
from itertools import pairwise
from pathlib import Path

import chess.engine
import chess.pgn

CHANCES_PER_CENTIPAWN = 0.00368208
INACCURACY = 5.0
MISTAKE = 10.0
BLUNDER = 15.0


def winning_chances(score: chess.engine.Score) -> float:
    return 100 / (1 + math.exp(-CHANCES_PER_CENTIPAWN * score.score(mate_score=20_000)))


def reference_losses(engine: chess.engine.SimpleEngine, game: chess.pgn.Game, depth: int) -> list[float]:
    """The winning chances that each move gives away. The reference's own choice loses nothing."""
    nodes = [game, *game.mainline()]
    found = [engine.analyse(node.board(), chess.engine.Limit(depth=depth), game=game) for node in nodes]
    losses = []
    for move, (before, after) in zip(game.mainline_moves(), pairwise(found), strict=True):
        mover = before["score"].turn
        drop = winning_chances(before["score"].pov(mover)) - winning_chances(after["score"].pov(mover))
        losses.append(0.0 if before["pv"][0] == move else max(0.0, drop))
    return losses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--reference", default="stockfish")
    parser.add_argument("--depth", type=int, default=16)
    parser.add_argument("--cache", type=Path, help="keeps the reference's losses between runs")
    args = parser.parse_args()

    with args.pgn.open(errors="replace") as file:
        games = [game for _ in range(args.games) if (game := chess.pgn.read_game(file))]
    if args.cache and args.cache.exists():
        theirs = json.loads(args.cache.read_text())
    else:
        with chess.engine.SimpleEngine.popen_uci(args.reference) as engine:
            theirs = [loss for game in games for loss in reference_losses(engine, game, args.depth)]
        if args.cache:
            args.cache.write_text(json.dumps(theirs))

    command = [args.engine, "annotate", "-", "--format", "json"]
    report = subprocess.check_output(command, input="\n\n".join(map(str, games)), text=True)
    ours = [move["judgement"] for game in json.loads(report) for move in game["moves"]]
    pairs = list(zip(ours, theirs, strict=True))
    caught = [judgement in ("mistake", "blunder") for judgement, loss in pairs if loss >= BLUNDER]
    marked = [loss for judgement, loss in pairs if judgement in ("mistake", "blunder")]
    print(f"{len(games)} games, {len(pairs)} moves")
    print(f"of the reference's {len(caught)} blunders, we mark {sum(caught)} as mistakes or blunders")
    print(
        f"of the {len(marked)} moves that we mark so, the reference finds "
        f"{sum(INACCURACY <= loss < MISTAKE for loss in marked)} only inaccurate "
        f"and {sum(loss < INACCURACY for loss in marked)} sound"
    )


if __name__ == "__main__":
    main()
