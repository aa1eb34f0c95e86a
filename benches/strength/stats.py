"""Elo and SPRT from game pairs (the pentanomial model)."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

SPRT_BOUND = math.log(0.95 / 0.05)
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)


def elo(score: float) -> float:
    score = min(max(score, 1e-3), 1 - 1e-3)
    return -400 * math.log10(1 / score - 1)


def expected_score(elo_difference: float) -> float:
    return 1 / (1 + 10 ** (-elo_difference / 400))


@dataclass
class Tally:
    """The first engine's results; `pairs[k]` counts the pairs in which it took k half-points."""

    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    games: dict[float, int] = field(default_factory=lambda: {1.0: 0, 0.5: 0, 0.0: 0})

    def add(self, first: float, second: float) -> None:
        self.pairs[round(2 * (first + second))] += 1
        self.games[first] += 1
        self.games[second] += 1

    def mean(self) -> float:
        return sum(n * s for n, s in zip(self.pairs, PAIR_SCORES, strict=True)) / sum(self.pairs)

    def mean_and_variance(self) -> tuple[float, float]:
        """The mean score and that mean's variance. A small prior keeps the variance above zero if all pairs agree."""
        mean = self.mean()
        counts = [n + 0.2 for n in self.pairs]
        spread = sum(n * (s - mean) ** 2 for n, s in zip(counts, PAIR_SCORES, strict=True)) / sum(counts)
        return mean, spread / sum(self.pairs)

    def llr(self, elo0: float, elo1: float) -> float:
        mean, variance = self.mean_and_variance()
        low = expected_score(elo0)
        high = expected_score(elo1)
        return (high - low) * (2 * mean - low - high) / (2 * variance)

    def __str__(self) -> str:
        mean, variance = self.mean_and_variance()
        margin = 1.96 * math.sqrt(variance)
        return (
            f"+{self.games[1.0]} ={self.games[0.5]} -{self.games[0.0]}  {100 * mean:.1f}%  "
            f"Elo {elo(mean):+.0f} [{elo(mean - margin):+.0f}, {elo(mean + margin):+.0f}]"
        )
