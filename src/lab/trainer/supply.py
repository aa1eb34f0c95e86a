"""The supply of batches: the player's games give roots, and detours from those fill the pool."""

from dataclasses import dataclass

from .boards import RingBuffer, unpack
from .player import Player
from .pool import Pool, Scorer


@dataclass(frozen=True)
class SupplySizes:
    """The roots and the pool take most of the GPU's memory, at 64 and 66 bytes a position."""

    roots: int = 1 << 28
    pool: int = 1 << 29
    walkers: int = 1 << 19
    # A pool is first sampled after `first_roots` roots have come, and every walker has tried `first_tries` moves.
    first_roots: int = 1 << 20
    first_tries: int = 200
    held_out_pool: int = 1 << 25
    held_out_batches: int = 8


class Supply:
    def __init__(self, player: Player, score: Scorer, batch_size: int, sizes: SupplySizes) -> None:
        self.player = player
        self.score = score
        self.sizes = sizes
        self.roots = RingBuffer(sizes.roots)
        held_out_pool = self.pool_from_new_games(sizes.held_out_pool)
        self.held_out = [held_out_pool.sample(batch_size) for _ in range(sizes.held_out_batches)]
        self.pool = self.pool_from_new_games(sizes.pool)
        self.tries_owed = 0

    def pool_from_new_games(self, capacity: int) -> Pool:
        """The earlier roots are forgotten, so that the training never sees the held-out games."""
        self.roots.clear()
        self.receive_roots(at_least=self.sizes.first_roots)
        pool = Pool(capacity, self.sizes.walkers, self.roots, self.score)
        for _ in range(self.sizes.first_tries):
            pool.grow()
        return pool

    def receive_roots(self, at_least: int = 0) -> None:
        if positions := self.player.take(at_least):
            self.roots.add(unpack(positions))

    def replenish(self, samples: int) -> None:
        """Scores one new position for each of the samples that were trained on."""
        self.tries_owed += samples
        while self.tries_owed >= self.sizes.walkers:
            self.tries_owed -= self.sizes.walkers
            self.pool.grow()
