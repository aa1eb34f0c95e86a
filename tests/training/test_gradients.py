"""The kernels' outputs and gradients, against those of plain PyTorch."""

import unittest

import chess
import torch
from torch import Tensor
from torch.nn.functional import huber_loss

from fixtures import WIDTH, random_positions, random_student, to_boards
from reference import Reference, active_rows
from trainer.loss import HUBER_WEIGHT, loss_gradients, priority_sample
from trainer.shape import ACTIVATION_ONE, HIDDEN_ONE, ROWS, TALLIES

# A number in bfloat16 is off by up to 0.4%, and a dense layer's gradient is rounded to it three times.
BFLOAT_TOLERANCE = 0.01
# The gradients of the transformer's sums are 8-bit floats, which are off by about 5% on average.
FLOAT8_TOLERANCE = 0.07


def loss(outputs: Tensor, targets: Tensor) -> Tensor:
    error = (outputs.sigmoid() - targets.sigmoid()).square().sum()
    return error + HUBER_WEIGHT * huber_loss(outputs, targets, reduction="sum")


class GradientTest(unittest.TestCase):
    def assert_near(self, name: str, found: Tensor, leaf: Tensor, tolerance: float) -> None:
        with self.subTest(name):
            assert leaf.grad is not None
            self.assertGreater(float(leaf.grad.norm()), 0)
            self.assertLess(float((found - leaf.grad).norm() / leaf.grad.norm()), tolerance)

    def test_outputs_and_gradients_equal_those_of_autograd(self) -> None:
        positions = random_positions(1024)
        student = random_student()
        forward = student.forward(to_boards(positions))
        reference = Reference(student)
        # The tallies have no weights before them. The test of the export compares them with the engine's.
        outputs = reference.outputs(positions, forward.activations[:, WIDTH : WIDTH + TALLIES])
        torch.testing.assert_close(forward.outputs, outputs.detach(), rtol=0, atol=1e-4)

        targets = 2 * torch.randn(len(positions))
        chosen = torch.randperm(len(positions))[:512]
        student.backward(forward, chosen, loss_gradients(forward.outputs, targets)[chosen])
        loss(outputs[chosen], targets[chosen]).backward()

        transformer = student.transformer
        used = [row for number in chosen for viewer in chess.COLORS for row in active_rows(positions[number], viewer)]
        self.assertTrue(transformer.uses.long().equal(torch.tensor(used).bincount(minlength=ROWS)))
        self.assert_near("rows", transformer.gradient / HIDDEN_ONE, reference.own_rows, FLOAT8_TOLERANCE)
        self.assert_near("parents", transformer.parents.gradient / HIDDEN_ONE, reference.parents, FLOAT8_TOLERANCE)
        for number, layer in enumerate(student.dense_layers):
            scale = ACTIVATION_ONE if layer is student.second else 1
            self.assert_near(
                f"shared {number}", layer.shared.gradient / scale, reference.shared[number], BFLOAT_TOLERANCE
            )
            self.assert_near(f"own {number}", layer.own.gradient / scale, reference.own[number], BFLOAT_TOLERANCE)

    def test_priority_sampling_keeps_the_mean_gradient_of_small_and_of_large_errors(self) -> None:
        torch.manual_seed(1)
        gradients = torch.cat([torch.full((90_000,), -0.01), torch.full((10_000,), 1.0)])
        _chosen, sampled = priority_sample(gradients, 30_000)
        self.assertAlmostEqual(float(sampled[sampled > 0].sum()), 10_000, delta=1)
        self.assertAlmostEqual(float(sampled[sampled < 0].sum()), -900, delta=20)
