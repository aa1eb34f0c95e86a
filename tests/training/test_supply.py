"""From the games of `lab play` to batches, and from those to a network that has learnt."""

import subprocess
import unittest
from contextlib import closing

import chess
import torch

from fixtures import LAB, score_material, to_boards, to_position
from trainer.boards import RingBuffer, unpack
from trainer.errors import TrainerError
from trainer.player import Player
from trainer.pool import Pool
from trainer.settings import Settings
from trainer.student import Student
from trainer.supply import Supply, SupplySizes
from trainer.training import fit


def pool_after(tries: int, roots: torch.Tensor) -> Pool:
    torch.manual_seed(1)
    ring = RingBuffer(len(roots))
    ring.add(roots)
    pool = Pool(capacity=4096, walkers=256, roots=ring, score=score_material)
    for _ in range(tries):
        pool.grow()
    return pool


class SupplyTest(unittest.TestCase):
    def test_detours_from_games_give_legal_positions_without_check_and_with_their_own_scores(self) -> None:
        roots = unpack(subprocess.run([LAB, "play", "--games", "10"], capture_output=True, check=True).stdout)
        self.assertTrue(all(to_position(root).is_valid() for root in roots))
        pool = pool_after(40, roots)
        self.assertGreater(int(pool.ring.added), len(pool.ring.boards))
        self.assertGreater(len(pool.ring.boards.unique(dim=0)), 0.9 * len(pool.ring.boards))
        batch = pool.sample(2048)
        self.assertEqual(batch.centipawns.tolist(), score_material(batch.boards).tolist())
        for position in map(to_position, batch.boards):
            self.assertTrue(position.is_valid() and not position.is_check(), position.fen())

    def test_a_winning_capture_is_played_out_before_a_position_is_scored(self) -> None:
        pool = pool_after(1, to_boards([chess.Board("3k4/7p/8/3r4/4P3/8/8/4K3 w")]))
        batch = pool.sample(1)
        # The board is turned round for the other side.
        self.assertEqual(to_position(batch.boards[0]).board_fen(), "3k4/8/8/8/4p3/8/P7/4K3")
        self.assertEqual(batch.centipawns.tolist(), [0])

    def test_a_short_run_learns_what_its_teacher_knows(self) -> None:
        torch.manual_seed(1)
        # The games follow the embedded network, so the run must be long enough to learn from any of them.
        steps = 140
        settings = Settings(width=128, batch_size=1024, warm_up_steps=10)
        sizes = SupplySizes(
            roots=1 << 16, pool=1 << 16, walkers=2048, first_roots=1, first_tries=8, held_out_pool=1 << 14
        )
        with closing(Player([LAB, "play"])) as player:
            supply = Supply(player, score_material, settings.batch_size, sizes)
            first_positions = int(supply.pool.ring.added)
            reports = list(fit(Student(settings), supply, lambda step: step / steps))
        self.assertEqual(reports[-1].samples, steps * settings.batch_size)
        self.assertGreater(int(supply.pool.ring.added), 2 * first_positions)
        self.assertLess(reports[-1].held_out_error, reports[0].held_out_error / 2)

    def test_a_player_that_ends_or_cannot_start_is_named(self) -> None:
        with closing(Player([LAB, "play", "--games", "1"])) as player:
            self.assertRaisesRegex(TrainerError, "play --games 1` ended before the training did", player.take, 1)
        self.assertRaisesRegex(TrainerError, "cannot run ./nobody", Player, ["./nobody"])
