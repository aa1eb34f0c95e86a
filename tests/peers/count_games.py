"""Prints the games and plies that python-chess finds in a PGN file, and fails on any error."""

import sys

import chess.pgn

with open(sys.argv[1], encoding="utf-8") as file:
    games = list(iter(lambda: chess.pgn.read_game(file), None))
assert not any(game.errors for game in games)
print((len(games), sum(len(list(game.mainline())) for game in games)))
