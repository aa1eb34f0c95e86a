"""A run of training, from its first games to the network's file."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

import torch

from . import device
from .export import save
from .player import Player
from .settings import Settings
from .soap import BETA2
from .student import Student
from .supply import Supply, SupplySizes
from .teacher import Teacher

REPORTS = 20
# These two go through Python, so they are done only once in so many steps.
STEPS_PER_OBSERVATION = 8
STEPS_PER_NEW_ROOTS = 32


class Report(NamedTuple):
    samples: int
    # The mean since the last report.
    training_error: float
    held_out_error: float


def learning_rate(settings: Settings, step: int, progress: float) -> float:
    warm_up = min(1, step / settings.warm_up_steps)
    # The variances start at zero, which would make the first steps too long.
    bias_correction = (1 - BETA2**step) ** 0.5
    return settings.learning_rate * (warm_up * bias_correction) * (1 - progress)


def held_out_error(student: Student, supply: Supply) -> float:
    return sum(float(student.error(batch)) for batch in supply.held_out) / len(supply.held_out)


def fit(student: Student, supply: Supply, progress_at: Callable[[int], float]) -> Iterator[Report]:
    """Trains until `progress_at(step)` reaches 1, and reports at even intervals."""
    settings = student.settings
    error_sum = torch.zeros(())
    take_step = device.capture_graph(lambda: error_sum.add_(student.step(supply.pool.sample(settings.batch_size))))
    error_sum.zero_()
    reports_made = 0
    reported_step = 0
    for step in count(1):
        progress = min(1.0, progress_at(step))
        student.learning_rate.fill_(learning_rate(settings, step, progress))
        take_step()
        supply.replenish(settings.batch_size)
        if step % STEPS_PER_OBSERVATION == 0 or step < settings.warm_up_steps:
            student.observe_gradients(step)
        if step % STEPS_PER_NEW_ROOTS == 0:
            supply.receive_roots()
        if int(progress * REPORTS) > reports_made:
            training_error = float(error_sum) / (step - reported_step)
            yield Report(step * settings.batch_size, training_error, held_out_error(student, supply))
            error_sum.zero_()
            reports_made = int(progress * REPORTS)
            reported_step = step
        if progress == 1:
            return


def fit_for(minutes: float, student: Student, supply: Supply) -> None:
    started = time.monotonic()

    def seconds() -> float:
        return time.monotonic() - started

    for report in fit(student, supply, lambda _step: seconds() / 60 / minutes):
        errors = f"training error {report.training_error:.6f}, held-out error {report.held_out_error:.6f}"
        print(f"{seconds():.0f} s, {report.samples / 1e6:.0f}M samples, {errors}", flush=True)
    positions = int(supply.pool.ring.added)
    roots = int(supply.roots.added)
    print(f"{positions / 1e6:.0f}M positions, on detours from {roots / 1e6:.0f}M positions of games")


def train(teacher: Path, player_command: list[str], minutes: float, output: Path) -> None:
    torch.set_default_device("cuda")
    torch.set_float32_matmul_precision("high")
    settings = Settings()
    with closing(Player(player_command)) as player:
        print("Compiling the kernels, and making the first positions", flush=True)
        supply = Supply(player, Teacher(teacher).score, settings.batch_size, SupplySizes())
        student = Student(settings)
        try:
            fit_for(minutes, student, supply)
        finally:
            # There are no checkpoints, so even a run that is cut short leaves what it has learnt.
            save(student, output)
            print(f"Wrote {output}")
