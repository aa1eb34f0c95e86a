"""Stockfish 17.1's network on the GPU. It only scores positions: none of its weights goes into ours."""

from io import BytesIO
from pathlib import Path

import torch
from torch import Tensor

from device import SLICE, TEAM, launch
from files import InputError, counted, tensor

HEADER = bytes.fromhex("202ff37af220101c")
WIDTH, INPUTS, BUCKETS, SLOTS = 3072, 22528, 8, 32


def read_packed(stream: BytesIO) -> Tensor:
    """A block of signed LEB128 numbers, each read from its last byte backwards."""
    stream.read(len("COMPRESSED_LEB128"))
    data = tensor(counted(stream), torch.uint8)
    ends = (data < 128).nonzero().flatten()
    lengths, numbers = ends.diff(prepend=ends.new_tensor([-1])), ((data[ends] << 1).char() >> 1).int()
    for back in range(1, int(lengths.max())):
        numbers = torch.where(lengths > back, numbers << 7 | data[ends - back] & 127, numbers)
    return numbers


class Teacher:
    def __init__(self, path: Path) -> None:
        stream = BytesIO(path.read_bytes())
        if stream.read(8) != HEADER:
            raise InputError(f"{path} is not the large network of Stockfish 17.1")
        try:
            self.read(stream)
        except (ValueError, RuntimeError) as error:
            raise InputError(f"{path} is damaged or cut short") from error

    def read(self, stream: BytesIO) -> None:
        def numbers(count: int, dtype: torch.dtype) -> Tensor:
            return tensor(stream.read(count * dtype.itemsize), dtype).view(count).int()

        _description, _hash = counted(stream), stream.read(4)
        biases, weights, self.material = (read_packed(stream) for _ in range(3))
        rows = torch.cat([weights, torch.zeros_like(biases), biases]).short()
        self.rows = rows.view(INPUTS + 2, 2, WIDTH // 2).transpose(1, 2).contiguous()
        firsts, stacks = [], []
        for _ in range(BUCKETS):
            _hash = stream.read(4)
            stacks.append(numbers(16, torch.int32))
            firsts.append(numbers(16 * WIDTH, torch.int8))
            for outputs in (32, 1):
                stacks += [numbers(outputs, torch.int32), numbers(outputs * 32, torch.int8)]
        self.first, self.stacks = torch.cat(firsts).char().view(-1, WIDTH), torch.cat(stacks)

    def centipawns(self, boards: Tensor) -> Tensor:
        """For the side to move. It is fastest if neighbours resemble each other."""
        count = len(boards)
        lists = torch.full((2 * count, SLOTS), INPUTS, dtype=torch.int16)
        material, scores = torch.empty(2 * count, dtype=torch.int32), torch.empty(count, dtype=torch.int32)
        products = torch.empty(count, WIDTH, dtype=torch.int8)
        launch("list_teacher_inputs", 2 * count, boards, self.material, lists, material)
        launch("multiply_pairs", 2 * count * TEAM, self.rows, lists, products, slices=WIDTH // SLICE)
        launch("finish_scores", count, boards, torch._int_mm(products, self.first.T), material, self.stacks, scores)
        return scores
