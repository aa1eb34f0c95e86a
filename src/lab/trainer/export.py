"""Writes a network of format 6, which docs/network.md describes."""

import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor

from .device import download
from .parents import BIAS_PARENT, NO_PARENT
from .shape import (
    ACTIVATION_ONE,
    HIDDEN_ONE,
    OUTPUT_BUCKETS,
    OUTPUT_INPUTS,
    PLACEMENTS,
    SECOND,
    SQUARES,
    TALLIES,
    THIRD,
    THIRD_INPUTS,
    WIDE_ROWS,
)
from .student import Student
from .transformer import FeatureTransformer

MAGIC = b"ROCADANN"
VERSION = 6
# The file has the second layer in tiles of so many neurons, and a tile's weights in strips of so many inputs.
TILE = 16
STRIP = 16
TILES = SECOND // TILE


def in_halves(rows: Tensor) -> Tensor:
    """Reorders each row so that the first factors of all products come before the second factors."""
    return torch.cat([rows[:, 0::2], rows[:, 1::2]], 1)


def transformer_sections(transformer: FeatureTransformer) -> list[Tensor]:
    parents = (transformer.parents.weights * HIDDEN_ONE).round().short()
    # Own weights are what is left of the rounded rows, so the engine's rows are exactly those that were trained.
    own = transformer.tables.rows() - parents[transformer.parent_of.clamp(min=0)]
    own[transformer.parent_of == NO_PARENT] = 0
    # The file has the biases as a row of their own, after those of the placements.
    shared_placements = torch.cat([parents[:PLACEMENTS], parents[BIAS_PARENT][None]])
    # The biases were the parent of the viewer's king, so its shared rows are zero on every square.
    shared_placements[BIAS_PARENT : BIAS_PARENT + SQUARES] = 0
    sections = [shared_placements, own[:WIDE_ROWS].char(), parents[PLACEMENTS:].char(), own[WIDE_ROWS:].char()]
    return [in_halves(section) for section in sections]


def dense_sections(student: Student) -> list[Tensor]:
    second = student.quantised_second()
    by_strip = second.weights[: student.settings.width + TALLIES].view(-1, STRIP, OUTPUT_BUCKETS, TILES, TILE)
    # The axes become bucket, tile, strip, neuron and input.
    strips = by_strip.permute(2, 3, 0, 4, 1).char()

    third = student.third.weights().unflatten(1, (OUTPUT_BUCKETS, THIRD))
    output = student.output.weights().T
    # The axes become bucket, tile, ReLU or square, and the neurons of the second layer and of the third.
    third_weights = third[:THIRD_INPUTS].view(2, TILES, TILE, OUTPUT_BUCKETS, THIRD).permute(3, 1, 0, 2, 4)
    tile_parts = [second.units / ACTIVATION_ONE, second.biases, output[:, :SECOND], third_weights]
    tiles = torch.cat([part.reshape(OUTPUT_BUCKETS, TILES, -1) for part in tile_parts], 2)

    third_biases = third[THIRD_INPUTS]
    output_weights_and_bias = output[:, SECOND : OUTPUT_INPUTS + 1]
    return [strips, tiles, torch.cat([third_biases, output_weights_and_bias], 1)]


def compressed(section: bytes) -> bytes:
    # Weights repeat no strings, so a search for matches would only cost time.
    compressor = zlib.compressobj(strategy=zlib.Z_RLE)
    data = compressor.compress(section) + compressor.flush()
    return struct.pack("<I", len(data)) + data


def save(student: Student, path: Path) -> None:
    sections = [download(section) for section in transformer_sections(student.transformer) + dense_sections(student)]
    with ThreadPoolExecutor() as workers:
        body = struct.pack("<I", SECOND) + b"".join(workers.map(compressed, sections))
    header = MAGIC + struct.pack("<III", VERSION, student.settings.width, zlib.crc32(body))
    # Writing a draft first keeps an older network intact until the new one is complete.
    draft = path.with_name(path.name + ".draft")
    draft.write_bytes(header + body)
    draft.replace(path)
