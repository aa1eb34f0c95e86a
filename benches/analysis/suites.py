#!/usr/bin/env python3
"""Solve EPD suites with `engine solve` and, at the same time, with a UCI reference engine.

  suites.py wac.epd mates.epd --time 1

Each side gets one thread and 32 MB. Needs two idle cores and python-chess.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.engine


def reference_solves(engine: chess.engine.SimpleEngine, line: str, seconds: float) -> bool:
    board, goals = chess.Board.from_epd(line)
    best = goals.get("bm")
    avoid = goals.get("am")
    mate_within = goals.get("dm")
    limit = chess.engine.Limit(time=seconds, mate=mate_within if isinstance(mate_within, int) else None)
    found = engine.play(board, limit, game=line, info=chess.engine.INFO_SCORE)
    mate = found.info["score"].relative.mate() or 0
    return (
        (not isinstance(best, list) or found.move in best)
        and (not isinstance(avoid, list) or found.move not in avoid)
        and (not isinstance(mate_within, int) or 0 < mate <= mate_within)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", type=Path, nargs="+")
    parser.add_argument("--time", type=float, default=1.0, help="seconds a position")
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--reference", default="stockfish")
    args = parser.parse_args()

    for suite in args.suites:
        command = [args.engine, "solve", suite, "--time", str(args.time), "--jobs", "1", "--format", "json"]
        with ThreadPoolExecutor() as pool, chess.engine.SimpleEngine.popen_uci(args.reference) as engine:
            report = pool.submit(subprocess.check_output, command)
            engine.configure({"Hash": 32})
            lines = [line for line in suite.read_text().splitlines() if line.strip()]
            theirs = sum(reference_solves(engine, line, args.time) for line in lines)
            ours = json.loads(report.result())
        mates = [(it["score"]["mate"], it["dm"]) for it in ours["positions"] if it["dm"] and "mate" in it["score"]]
        false_mates = sum(found < shortest for found, shortest in mates)
        print(f"{suite.name}: Rocada {ours['solved']}, reference {theirs}, of {len(lines)}", end="")
        print(f"; {false_mates} of Rocada's mates are false" if mates else "", flush=True)


if __name__ == "__main__":
    main()
