"""The pieces of which a network file of Stockfish is made."""

from io import BytesIO

import torch
from torch import Tensor

from .device import upload

WORD_BYTES = 4
COMPRESSED_MARK = b"COMPRESSED_LEB128"
# A byte of LEB128 holds seven bits of a number, and its top bit says that more follow.
DIGIT_BITS = 7
MORE_FOLLOWS = 1 << DIGIT_BITS


def decode_leb128(data: Tensor) -> Tensor:
    """Signed numbers. All are read at once, each from its last byte backwards."""
    ends = (data < MORE_FOLLOWS).nonzero().flatten()
    lengths = ends.diff(prepend=ends.new_tensor([-1]))
    # The last digit holds the sign, which the two shifts extend.
    numbers = ((data[ends] << 1).char() >> 1).int()
    for back in range(1, int(lengths.max())):
        digits = data[ends - back] & (MORE_FOLLOWS - 1)
        numbers = torch.where(lengths > back, numbers << DIGIT_BITS | digits, numbers)
    return numbers


class TeacherFile:
    def __init__(self, content: bytes) -> None:
        self.stream = BytesIO(content)

    def skip_header(self) -> None:
        _version = self.stream.read(WORD_BYTES)
        self.skip_hash()
        _description = self.counted_bytes()

    def skip_hash(self) -> None:
        self.stream.read(WORD_BYTES)

    def counted_bytes(self) -> bytes:
        return self.stream.read(int.from_bytes(self.stream.read(WORD_BYTES), "little"))

    def numbers(self, count: int, dtype: torch.dtype) -> Tensor:
        return upload(self.stream.read(count * dtype.itemsize), dtype)

    def compressed_rows(self, columns: int) -> Tensor:
        mark = self.stream.read(len(COMPRESSED_MARK))
        assert mark == COMPRESSED_MARK
        return decode_leb128(upload(self.counted_bytes(), torch.uint8)).view(-1, columns)
