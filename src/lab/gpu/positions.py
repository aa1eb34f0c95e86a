"""The supply of labelled positions: the CPU plays games, and the GPU takes detours from them."""

from queue import Queue
from subprocess import PIPE, Popen
from threading import Thread

import torch
from torch import Tensor

from device import launch
from files import SAMPLE_BYTES, InputError, tensor
from teacher import Teacher

BOARD_WORDS = 8
# Each step of a detour takes the best of so many moves, and a detour ends after so many steps on average.
CANDIDATES, MEAN_STEPS = 3, 12
ROOTS_PER_READ, ROOT_CAPACITY = 1 << 14, 1 << 25


def unpack(samples: Tensor) -> Tensor:
    boards = torch.empty(len(samples), BOARD_WORDS, dtype=torch.int64)
    launch("unpack_samples", len(samples), samples, boards)
    return boards


def random_words(count: int) -> Tensor:
    return torch.randint(1 << 62, (count,))


class Ring:
    """The latest boards, of all that were `made`."""

    def __init__(self, capacity: int) -> None:
        self.boards = torch.empty(capacity, BOARD_WORDS, dtype=torch.int64)
        self.made = torch.zeros((), dtype=torch.int64)

    def draw(self, count: int) -> Tensor:
        """Some places in it."""
        return random_words(count) % self.made.clamp(max=len(self.boards))


class Roots(Ring):
    """The positions of the games that `lab play` writes."""

    def __init__(self, command: list[str]) -> None:
        super().__init__(ROOT_CAPACITY)
        self.player, self.arrivals = Popen(command, stdout=PIPE), Queue[bytes](ROOT_CAPACITY // ROOTS_PER_READ)
        self.received = 0
        Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        assert self.player.stdout
        while True:
            self.arrivals.put(self.player.stdout.read(ROOTS_PER_READ * SAMPLE_BYTES))

    def receive(self, at_least: int = 0) -> None:
        """Takes in what has arrived, and waits until there were so many in all."""
        while self.received < at_least or not self.arrivals.empty():
            if len(data := self.arrivals.get()) < ROOTS_PER_READ * SAMPLE_BYTES:
                raise InputError("`lab play` has stopped")
            samples = tensor(data, torch.uint8).view(-1, SAMPLE_BYTES)
            self.boards[self.received % ROOT_CAPACITY :][:ROOTS_PER_READ] = unpack(samples)
            self.received += ROOTS_PER_READ
        self.made.fill_(self.received)


class Pool(Ring):
    def __init__(self, capacity: int, teacher: Teacher, roots: Roots, walkers: int) -> None:
        super().__init__(capacity)
        self.scores = torch.empty(capacity, dtype=torch.int16)
        self.teacher, self.roots, self.walkers = teacher, roots, roots.boards[roots.draw(walkers)]

    def grow(self) -> None:
        """Takes one step on every detour."""
        walkers, count = len(self.walkers), CANDIDATES * len(self.walkers)
        candidates, signs = self.boards.new_empty(count, BOARD_WORDS), torch.empty(count, dtype=torch.int32)
        launch("make_candidates", count, CANDIDATES, self.walkers, random_words(count), candidates, signs)
        starts = random_words(walkers), self.roots.boards[self.roots.draw(walkers)]
        found = candidates, signs, self.teacher.centipawns(candidates)
        ring = len(self.boards), self.made, self.boards, self.scores
        launch("advance_walkers", walkers, CANDIDATES, MEAN_STEPS, self.walkers, *starts, *found, *ring)
