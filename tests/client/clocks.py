"""Time controls, and the clock that a referee keeps for each side. Times are in seconds."""

from __future__ import annotations

from dataclasses import dataclass

CLOCK_MARGIN = 0.1
"""Seconds that the referee and the scheduler may add to a move."""


@dataclass(frozen=True)
class TimeControl:
    """`base` seconds for each period of `moves` moves, or for the whole game if `moves` is 0."""

    moves: int
    base: float
    increment: float

    @classmethod
    def parse(cls, text: str) -> TimeControl:
        """Read `[MOVES/]BASE[+INCREMENT]`, as Cute Chess writes it."""
        moves, _, seconds = text.rpartition("/")
        base, _, increment = seconds.partition("+")
        return cls(int(moves or 0), float(base), float(increment or 0))


class Clock:
    """One side's time. `moves_to_go` is 0 if the whole game is one period."""

    def __init__(self, control: TimeControl) -> None:
        self._control = control
        self.remaining = control.base
        self.moves_to_go = control.moves

    def charge(self, used: float) -> None:
        """Deduct the time of a move, and add any increment or new period."""
        self.remaining = max(self.remaining - used, 0) + self._control.increment
        if self.moves_to_go == 1:
            self.remaining += self._control.base
            self.moves_to_go = self._control.moves
        elif self.moves_to_go:
            self.moves_to_go -= 1
