"""An exported network in the engine."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import chess

from fixtures import ENGINE, random_positions, random_student, to_boards
from trainer.export import save
from trainer.shape import OUTPUT_BUCKETS

# The engine's score for an output of 1.0.
SCORE_SCALE = 340
# Random games seldom come down to the first bucket with so many pawns.
SMALL_ENDINGS = [f"8/5k2/1p6/8/4P3/6P1/2K5/8 {turn}" for turn in "wb"]
# This spreads the scores over thousands of units, so that rounding to centipawns cannot hide an error.
OUTPUT_GAIN = 8


def units_per_pawn() -> int:
    """The score that the engine shows as +1.00. It is fitted anew to each network, so it is read from the source."""
    source = Path(__file__).parents[2] / "src/game/eval/mod.rs"
    (units,) = re.findall(r"const NETWORK_UNITS_PER_PAWN: i32 = (\d+);", source.read_text())
    return int(units)


def engine_centipawns(network: Path, position: chess.Board) -> int:
    """The engine's static score with this network, for the side to move."""
    command = [ENGINE, "eval", "--fen", position.fen(), "--option", f"EvalFile={network}"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    (pawns,) = re.findall(r"^network (\S+) for White", report, re.MULTILINE)
    return round(100 * float(pawns)) * (1 if position.turn == chess.WHITE else -1)


def is_left_to_network(position: chess.Board, score: float) -> bool:
    """The engine's rules for endings touch only a bare king, and a leader without pawns on two files."""
    leader = position.turn if score > 0 else not position.turn
    pawn_files = {chess.square_file(square) for square in position.pieces(chess.PAWN, leader)}
    return len(pawn_files) > 1 and position.occupied_co[not leader].bit_count() > 1


class ExportTest(unittest.TestCase):
    def test_the_engine_gives_the_scores_of_the_trainer(self) -> None:
        positions = [*random_positions(256), *map(chess.Board, SMALL_ENDINGS)]
        student = random_student()
        student.output.shared.weights *= OUTPUT_GAIN
        student.output.own.weights *= OUTPUT_GAIN
        scores = student.forward(to_boards(positions)).outputs * SCORE_SCALE
        self.assertGreater(float(scores.std()), 300)
        cases = [case for case in zip(positions, scores.round().tolist(), strict=True) if is_left_to_network(*case)]
        self.assertEqual(len({(position.occupied.bit_count() - 2) // 4 for position, _ in cases}), OUTPUT_BUCKETS)

        network = Path(self.enterContext(tempfile.TemporaryDirectory()), "random.nnue")
        save(student, network)
        units = units_per_pawn()
        for position, score in cases:
            within_one = {int((score + rounding) * 100 / units) for rounding in (-1, 0, 1)}
            self.assertIn(engine_centipawns(network, position), within_one, position.fen())
