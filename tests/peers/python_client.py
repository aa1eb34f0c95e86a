"""Drives the engine through python-chess, as lichess-bot does, in both protocols."""

import sys

import chess
from chess.engine import Limit, Mate, SimpleEngine

MATE_IN_TWO = chess.Board("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1")
LIMITS = [Limit(time=0.02), Limit(depth=4), Limit(nodes=2000), Limit(white_clock=1, black_clock=1, remaining_moves=30)]

for launch in (SimpleEngine.popen_xboard, SimpleEngine.popen_uci):
    with launch(sys.argv[1]) as engine:
        assert engine.id["name"].startswith("Rocada")
        for board in (chess.Board(), chess.Board.from_chess960_pos(77)):
            for ply in range(40):
                limit = LIMITS[ply // 10]
                board.push(engine.play(board, limit, game=board.chess960, ponder=ply % 3 == 0).move)
                if board.is_game_over(claim_draw=True):
                    break
            assert board.is_valid()

        mate = engine.analyse(MATE_IN_TWO, Limit(depth=10))
        assert mate["score"].white() == Mate(2)
        assert len(mate["pv"]) == 3 and MATE_IN_TWO.variation_san(mate["pv"]).endswith("#")
        chosen = chess.Move.from_uci("h2h3")
        assert engine.analyse(chess.Board(), Limit(depth=5), root_moves=[chosen])["pv"][0] == chosen

        engine.configure({"Level": 0, "Evaluator": "classic", "OwnBook": False, "Seed": 5})
        castling = chess.Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1")
        assert engine.play(castling, Limit(time=1)).move.uci() == "e1g1"
