#!/usr/bin/env python3
"""How well do the levels mate a bare king that the full engine defends?

  mates.py --pieces Q R BB BN --ratings 500 950 1350
  mates.py --people GAMES.pgn

With --people, the engine takes over in each rated game of the file at the rating of the player who
first had a queen or a rook against a bare king. Needs python-chess.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator

import chess
import chess.pgn

from match import Side, Spec, play

BAND = 400


def ending(program: str, rating: int, board: chess.Board, seed: int) -> str:
    """How the game ends if the side to move has this rating."""
    attacker = ["option.UCI_LimitStrength=true", f"option.UCI_Elo={rating}", f"option.Seed={seed}"]
    sides = [Side(Spec.parse([f"cmd={program}", *words], "600")) for words in (attacker, ["nodes=2000"])]
    game = play(sides, board.fen(), board.turn, play_out=True)
    for side in sides:
        side.close()
    return game.ending


def random_start(pieces: str, rng: random.Random) -> chess.Board:
    while True:
        board = chess.Board(None)
        for letter, square in zip(f"Kk{pieces}", rng.sample(chess.SQUARES, 2 + len(pieces)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        touches_bare_king = chess.BB_KING_ATTACKS[chess.lsb(board.occupied_co[chess.BLACK])] & board.occupied
        if board.is_valid() and not touches_bare_king and not board.is_game_over():
            return board


def people(path: str) -> Iterator[tuple[int, chess.Board, str]]:
    """The rating, the first position against a bare king, and the end of each game that was played out."""
    with open(path, errors="replace") as file:
        while game := chess.pgn.read_game(file):
            board = game.board()
            start = None
            for move in game.mainline_moves():
                board.push(move)
                is_bare = board.occupied_co[not board.turn].bit_count() == 1
                if start is None and is_bare and board.queens | board.rooks:
                    start = board.copy(stack=False)
            if start and (outcome := board.outcome(claim_draw=True)):
                rating = game.headers.get("WhiteElo" if start.turn else "BlackElo", "")
                if rating.isdigit() and "Bullet" not in game.headers["Event"]:
                    yield min(int(rating), 2800), start, outcome.termination.name.lower()


def describe(endings: Counter[str]) -> str:
    return f"{endings['checkmate']} mates and {endings['stalemate']} stalemates in {endings.total()} games"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--engine", default="target/release/engine")
    parser.add_argument("--games", type=int, default=40, help="for each row, at most")
    parser.add_argument("--pieces", nargs="+", default=["Q", "R"])
    parser.add_argument("--ratings", nargs="+", type=int, default=[500, 950, 1350, 1850])
    parser.add_argument("--people", metavar="PGN")
    args = parser.parse_args()
    if args.people:
        ours: dict[int, Counter[str]] = defaultdict(Counter)
        theirs: dict[int, Counter[str]] = defaultdict(Counter)
        for seed, (rating, board, end) in enumerate(people(args.people), 1):
            band = rating // BAND * BAND
            theirs[band][end] += 1
            if ours[band].total() < args.games:
                ours[band][ending(args.engine, rating, board, seed)] += 1
        for band in sorted(theirs):
            print(f"from {band}: {describe(ours[band])}; people {describe(theirs[band])}")
        return
    for pieces in args.pieces:
        starts = {seed: random_start(pieces, random.Random(seed)) for seed in range(1, args.games + 1)}
        for rating in args.ratings:
            endings = Counter(ending(args.engine, rating, board, seed) for seed, board in starts.items())
            print(f"K{pieces} at {rating}: {describe(endings)}", flush=True)


if __name__ == "__main__":
    main()
