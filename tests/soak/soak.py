#!/usr/bin/env python3
"""Play fast games to their end under every kind of clock, and report each fault. Needs python-chess."""

from __future__ import annotations

import argparse
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import chess

sys.path.append(str(Path(__file__).resolve().parents[1]))

from checks import StrictProcess, check_search
from client.clocks import CLOCK_MARGIN, Clock, TimeControl
from client.failures import Failure, check
from client.players import HANG_TIMEOUT, Player, Setup, UciPlayer, XboardPlayer, is_claimable
from client.replies import legal_move

CONTROLS = {
    "periods": TimeControl(40, 0.5, 0),
    "sudden death": TimeControl(0, 1, 0),
    "increment": TimeControl(0, 0.4, 0.005),
}
PROTOCOLS: dict[str, type[Player]] = {"UCI": UciPlayer, "XBoard": XboardPlayer}
# The share of the games that have each trait.
SHARES = {"pondering": 0.15, "two threads": 0.15, "Chess960": 0.3, "busy": 0.1}
RANDOM_PLIES = 6


def opening(rng: random.Random, is_chess960: bool) -> chess.Board:
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if is_chess960 else chess.Board()
    for _ in range(RANDOM_PLIES):
        board.push(rng.choice(list(board.legal_moves)))
        if board.is_game_over():
            return opening(rng, is_chess960)
    return board.copy(stack=False)


def play_moves(board: chess.Board, players: list[Player], control: TimeControl) -> str:
    """Play `board` out, and return how it ended. Lists are indexed by colour."""
    clocks = [Clock(control) for _ in players]
    while not (outcome := board.outcome()) and not is_claimable(board):
        player, clock = players[board.turn], clocks[board.turn]
        started = time.monotonic()
        text = player.think(board, [each.remaining for each in clocks], clock.moves_to_go, HANG_TIMEOUT)
        used = time.monotonic() - started
        check(used <= clock.remaining + CLOCK_MARGIN, f"loss on time, by {used - clock.remaining:.3f} s")
        clock.charge(used)
        board.push(legal_move(board, text))
        check_search(player, board)
        player.after_move(board, [each.remaining for each in clocks], clock.moves_to_go)
    return outcome.termination.name.lower() if outcome else "claimed draw"


def play(program: str, number: int) -> list[str]:
    """Play the game of this number, and return words that describe it."""
    rng = random.Random(number)
    control = rng.choice(list(CONTROLS))
    traits = [trait for trait, share in SHARES.items() if rng.random() < share]
    board = opening(rng, "Chess960" in traits)
    protocols = [rng.choice(list(PROTOCOLS)) for _ in chess.COLORS]
    setup = Setup(CONTROLS[control], 4, threads=2 if "two threads" in traits else 1, ponders="pondering" in traits)
    traits += [control, *sorted(set(protocols))]
    with ExitStack() as cleanup:
        if "busy" in traits:
            busy = cleanup.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            cleanup.callback(busy.kill)
        try:
            players = []
            for protocol in protocols:
                process = StrictProcess([program])
                cleanup.callback(process.kill)
                players.append(PROTOCOLS[protocol](process, setup))
                players[-1].new_game(board)
            traits.append(play_moves(board, players, setup.control))
            for player in players:
                player.finish(board)
        except Failure as fault:
            moves = " ".join(move.uci() for move in board.move_stack)
            print(f"game {number} {traits}: {fault}: {board.root().fen()} moves {moves}", flush=True)
            traits.append("FAULT")
    return traits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first game, which seeds it")
    parser.add_argument("--concurrency", type=int, default=2)
    args = parser.parse_args()
    with Pool(args.concurrency) as pool:
        games = pool.imap_unordered(partial(play, args.engine), range(args.first, args.first + args.games))
        tally = Counter(trait for traits in games for trait in traits)
    faults = tally.pop("FAULT", 0)
    print(", ".join(f"{trait} {count}" for trait, count in sorted(tally.items())))
    print(f"{args.games} games, {faults} with a fault")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
