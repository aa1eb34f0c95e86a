"""Our networks and labelled games as tensors. docs/network.md describes the formats."""

import struct
import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import torch
from torch import Tensor

PLACEMENTS, KING_BUCKETS, OUTPUT_BUCKETS, TALLIES, TILE, THIRD = 768, 12, 8, 80, 16, 32
HIDDEN_ONE, ACTIVATION_ONE = 255, 127
SAMPLE_BYTES = 26
NETWORK_HEADER = b"ROCADANN" + struct.pack("<I", 5)
GAMES_HEADER = b"ROCADATA" + struct.pack("<I", 1)


class InputError(Exception):
    pass


def tensor(data: bytes, dtype: torch.dtype) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=dtype).to(torch.get_default_device())


def counted(stream: BytesIO) -> bytes:
    return stream.read(int.from_bytes(stream.read(4), "little"))


def read_samples(path: Path) -> Tensor:
    stream, games = BytesIO(path.read_bytes()), []
    if not stream.read(20).startswith(GAMES_HEADER):
        raise InputError(f"{path} is no file of labelled games")
    while count := stream.read(2):
        game = stream.read(SAMPLE_BYTES * int.from_bytes(count, "little"))
        games.append(game[: len(game) // SAMPLE_BYTES * SAMPLE_BYTES])
    if not any(games):
        raise InputError(f"{path} has no positions")
    return tensor(b"".join(games), torch.uint8).view(-1, SAMPLE_BYTES)


def quantised(second: Tensor) -> tuple[Tensor, Tensor]:
    """The second layer's weights in 8 bits, through which slopes pass unchanged, and each neuron's scale."""
    unit = second.detach().abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
    exact = second / unit
    return exact + (exact.round() - exact).detach(), unit / ACTIVATION_ONE


@dataclass
class Network:
    """Each is indexed by bucket, input and neuron. The last row of a later layer holds its biases."""

    # The shared placements, the biases and the relations, as one bucket.
    common: Tensor
    by_king: Tensor
    second: Tensor
    # On the ReLUs of the second layer, and then on its squares.
    third: Tensor
    # On the sums of the second layer, and then on the third.
    output: Tensor

    @classmethod
    def load(cls, path: Path) -> "Network":
        data = path.read_bytes()
        if not data.startswith(NETWORK_HEADER) or data[16:20] != struct.pack("<I", zlib.crc32(data[20:])):
            raise InputError(f"{path} is no whole network of format 5")
        width, _, neurons = struct.unpack_from("<III", data, 12)
        stream, kinds = BytesIO(data[24:]), [torch.int16] + 3 * [torch.int8] + 2 * [torch.float32]
        shared, relations, by_king, strips, tiles, outputs = (
            tensor(zlib.decompress(counted(stream)), kind).float() for kind in kinds
        )
        tiles = tiles.view(OUTPUT_BUCKETS, neurons // TILE, -1)
        scales, biases, skip = (tiles[..., at * TILE :][..., :TILE].reshape(OUTPUT_BUCKETS, 1, -1) for at in range(3))
        second = strips.view(OUTPUT_BUCKETS, neurons // TILE, -1, TILE, TILE).permute(0, 2, 4, 1, 3)
        onward = tiles[..., 3 * TILE :].unflatten(2, (2, TILE, THIRD)).transpose(1, 2).flatten(1, 3)
        outputs = outputs.view(OUTPUT_BUCKETS, 1, -1)
        return cls(
            common=torch.cat([shared, relations]).view(1, -1, width) / HIDDEN_ONE,
            by_king=by_king.view(KING_BUCKETS, PLACEMENTS, width) / HIDDEN_ONE,
            second=torch.cat([second.reshape(OUTPUT_BUCKETS, -1, neurons) * scales * ACTIVATION_ONE, biases], 1),
            third=torch.cat([onward, outputs[..., :THIRD]], 1),
            output=torch.cat([skip, outputs[..., THIRD:]], 2).view(OUTPUT_BUCKETS, -1, 1),
        )

    @torch.no_grad()
    def save(self, path: Path) -> None:
        width, neurons = self.common.shape[2], self.second.shape[2]
        common, by_king = (self.common[0] * HIDDEN_ONE).round(), (self.by_king * HIDDEN_ONE).round()
        second, scales = quantised(self.second[:, :-1])
        strips = second.round().view(OUTPUT_BUCKETS, -1, TILE, neurons // TILE, TILE).permute(0, 3, 1, 4, 2)
        onward = self.third[:, :-1].unflatten(1, (2, -1, TILE)).transpose(1, 2)
        tiles = [scales, self.second[:, -1], self.output[:, :neurons], onward]
        sections = [
            common[: PLACEMENTS + 1].short(),
            common[PLACEMENTS + 1 :].char(),
            by_king.char(),
            strips.char(),
            torch.cat([part.reshape(OUTPUT_BUCKETS, neurons // TILE, -1) for part in tiles], 2),
            torch.cat([self.third[:, -1], self.output[:, neurons:, 0]], 1),
        ]
        body = struct.pack("<I", neurons)
        for section in sections:
            packer = zlib.compressobj(strategy=zlib.Z_RLE)
            packed = packer.compress(section.cpu().numpy().tobytes()) + packer.flush()
            body += struct.pack("<I", len(packed)) + packed
        draft = path.with_name(path.name + ".draft")
        draft.write_bytes(NETWORK_HEADER + struct.pack("<II", width, zlib.crc32(body)) + body)
        draft.replace(path)
