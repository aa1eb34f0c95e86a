"""Goes on training a network on an NVIDIA GPU, while the CPU plays the games. See docs/network.md."""

import argparse
import sys
import time
import zlib
from collections.abc import Callable
from itertools import count
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from device import SLICE, recorded
from files import InputError, Network, read_samples
from positions import Pool, Roots, unpack
from soap import VARIANCE_MEMORY
from student import Student
from teacher import Teacher

BATCH = 1 << 17
# With so many detours at once, a position is drawn about three times.
WALKERS = BATCH // 8
FIRST_ROOTS, FIRST_STEPS = 1 << 20, 256
POOL_BYTES_PER_POSITION = 66
WARM_UP_STEPS = 300
REPORTS = 20


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lab", required=True, help="the binary that plays the games")
    parser.add_argument("--teacher", type=Path, required=True, help="Stockfish 17.1's network")
    parser.add_argument("--held-out", type=Path, required=True, help="games that `lab label` scored with that teacher")
    parser.add_argument("--from", dest="start", type=Path, required=True, help="the network to go on from")
    parser.add_argument("--output", type=Path, required=True, help="written at every report")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--rate", type=float, default=0.001, help="the peak learning rate, which falls to zero")
    return parser.parse_args()


def read_held_out(path: Path, teacher: Teacher) -> tuple[Tensor, Tensor]:
    samples = read_samples(path)[: 4 * BATCH]
    boards, scores = unpack(samples), samples[:, -2:].contiguous().view(torch.int16).flatten()
    if not teacher.centipawns(boards).eq(scores).all():
        raise InputError(f"the scores in {path} are not this teacher's")
    return boards, scores


def fit(student: Student, pool: Pool, seconds: float, peak_rate: float, report: Callable[[str], None]) -> None:
    errors = torch.zeros(())

    def take_step() -> None:
        pool.grow()
        drawn = pool.draw(BATCH)
        errors.add_(student.step(pool.boards[drawn], pool.scores[drawn]))

    replay, started, reported = recorded(take_step), time.monotonic(), 0
    errors.zero_()
    with tqdm(total=REPORTS, disable=None, leave=False) as progress:
        for step in count(1):
            done = min(1.0, (time.monotonic() - started) / seconds)
            # The variances start at zero, which makes the first steps too long.
            warmth = min(1, step / WARM_UP_STEPS) * (1 - VARIANCE_MEMORY**step) ** 0.5
            student.rate.fill_(peak_rate * warmth * (1 - done))
            replay()
            for optimiser in student.optimisers:
                optimiser.adapt(step)
            pool.roots.receive()
            if int(done * REPORTS) > progress.n:
                progress.n = int(done * REPORTS)
                error, reported = float(errors) / (step - reported), step
                errors.zero_()
                report(f"{step * BATCH} samples of {int(pool.made)} positions, training error {error:.6f}")
            if done == 1:
                return


def run(arguments: argparse.Namespace) -> None:
    teacher, network = Teacher(arguments.teacher), Network.load(arguments.start)
    if network.common.shape[2] % SLICE:
        raise InputError(f"the width of {arguments.start} is no multiple of {SLICE}")
    student, held_out = Student(network), read_held_out(arguments.held_out, teacher)

    def report(line: str) -> None:
        network.save(arguments.output)
        tqdm.write(f"{line}, held-out error {student.error(*held_out):.6f}")

    report("0 samples")
    # A network that goes on learning sees new games.
    seed = zlib.crc32(arguments.start.read_bytes())
    torch.manual_seed(seed)
    roots = Roots(["nice", arguments.lab, "play", "--seed", str(seed)])
    roots.receive(FIRST_ROOTS)
    pool = Pool(torch.cuda.mem_get_info()[0] // 2 // POOL_BYTES_PER_POSITION, teacher, roots, WALKERS)
    for _ in range(FIRST_STEPS):
        pool.grow()
    fit(student, pool, 60 * arguments.minutes, arguments.rate, report)


def main() -> None:
    arguments = parse_arguments()
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no NVIDIA GPU")
    torch.set_default_device("cuda")
    torch.set_float32_matmul_precision("high")
    try:
        run(arguments)
    except (InputError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
