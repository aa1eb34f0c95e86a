"""Stockfish 19's network on the GPU. It only scores positions: none of its weights goes into ours."""

from pathlib import Path

import torch
from torch import Tensor

from .device import launch
from .features import list_features
from .shape import KINDS, KING, KING_BUCKETS, PAIR_ROWS, PIECES, PLACEMENTS, SQUARES, THREAT_ROWS, WIDE_ROWS
from .tables import Tables
from .teacher_file import TeacherFile

WIDTH = 1024
BUCKETS = 8
# The teacher has this many neurons in its second layer, and as many in its third.
NEURONS = 32
# It has a plane of placements for each piece, except that the two kings share one.
PLANES = PIECES - 1
# Its products are rounded down.
PRODUCT_ROUNDING = 0


def placement_rows() -> Tensor:
    """The teacher's row for each of ours. It mirrors its king to the other wing, and counts buckets from rank 8."""
    row = torch.arange(WIDE_ROWS)
    our_bucket = row // PLACEMENTS
    piece = row // SQUARES % PIECES
    bucket = (7 - our_bucket // 4) * 4 + our_bucket % 4
    plane = (2 * (piece % KINDS) + piece // KINDS).clamp(max=PLANES - 1)
    mirrored_square = (row % SQUARES) ^ 7
    return (bucket * PLANES + plane) * SQUARES + mirrored_square


def paired(rows: Tensor) -> Tensor:
    """Puts the two factors of each product side by side. The file has them half a row apart."""
    return rows.view(-1, 2, WIDTH // 2).transpose(1, 2).flatten(1)


class Teacher:
    """The teacher uses the same features as our network. Its file is trusted, since `requirements` has checked its hash."""

    def __init__(self, path: Path) -> None:
        file = TeacherFile(path.read_bytes())
        file.skip_header()
        self.read_transformer(file)
        self.read_dense_layers(file)

    def read_transformer(self, file: TeacherFile) -> None:
        """Besides its weights, each feature has a linear term of the score for each bucket."""
        file.skip_hash()
        biases = file.compressed_rows(WIDTH)
        threats = file.numbers(THREAT_ROWS * WIDTH, torch.int8)
        threat_terms = file.compressed_rows(BUCKETS)
        pairs = file.numbers(PAIR_ROWS * WIDTH, torch.int8)
        pair_terms = file.compressed_rows(BUCKETS)
        placements = file.compressed_rows(WIDTH)[placement_rows()]
        placement_terms = file.compressed_rows(BUCKETS)[placement_rows()]
        # Every perspective has exactly one king of its own, so those rows can carry the biases.
        placements.view(KING_BUCKETS, PIECES, SQUARES, WIDTH)[:, KING] += biases
        self.tables = Tables.of_rows(paired(placements), paired(torch.cat([threats, pairs])))
        self.linear_weights = torch.cat([placement_terms, threat_terms, pair_terms]).T.contiguous()

    def read_dense_layers(self, file: TeacherFile) -> None:
        """All but the second layer's weights become the `Layers` of kernels/teacher.cu."""
        second_weights = []
        layers = []
        for _ in range(BUCKETS):
            file.skip_hash()
            second_biases = file.numbers(NEURONS, torch.int32)
            second_weights.append(file.numbers(NEURONS * WIDTH, torch.int8))
            third_biases = file.numbers(NEURONS, torch.int32)
            third_weights = file.numbers(NEURONS * 2 * NEURONS, torch.int8)
            output_bias = file.numbers(1, torch.int32)
            output_weights = file.numbers(4 * NEURONS, torch.int8)
            layers += [second_biases, third_biases, third_weights.view(torch.int32), output_bias, output_weights.int()]
        self.second_weights = torch.cat(second_weights).view(-1, WIDTH)
        self.layers = torch.cat(layers)

    def score(self, boards: Tensor) -> Tensor:
        """Scores the boards in centipawns, for the side to move."""
        count = len(boards)
        features = list_features(boards)
        products = torch.empty(count, WIDTH, dtype=torch.int8)
        self.tables.transform(features, PRODUCT_ROUNDING, products, clipped_sums=None)
        totals = torch._int_mm(products, self.second_weights.T)
        centipawns = torch.empty(count, dtype=torch.int32)
        launch("finish_teacher_scores", count, boards, features, totals, self.linear_weights, self.layers, centipawns)
        return centipawns
