"""A feature transformer's rounded weights as the kernels read them, and its forward pass."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .device import launch
from .shape import NARROW_OFFSET

# As in kernels/slices.cuh: a team of threads shares a slice of a row's neurons.
TEAM = 8
NEURONS_PER_THREAD = 16
SLICE = TEAM * NEURONS_PER_THREAD


@dataclass(frozen=True)
class Tables:
    """The two factors of each product are neighbours. Each table ends with a row of zeros, which pads the lists."""

    # A slice holds the first half of each thread's neurons and then the second halves, so a team's loads adjoin.
    wide: Tensor
    # These are stored plus `NARROW_OFFSET`.
    narrow: Tensor

    @staticmethod
    def of_rows(wide_rows: Tensor, narrow_rows: Tensor) -> "Tables":
        width = wide_rows.shape[1]
        wide = torch.cat([wide_rows.short(), torch.zeros(1, width, dtype=torch.int16)])
        narrow = torch.cat([narrow_rows.short(), torch.zeros(1, width, dtype=torch.int16)])
        interleaved = wide.view(-1, TEAM, 2, NEURONS_PER_THREAD // 2).transpose(1, 2).reshape(wide.shape)
        return Tables(interleaved, (narrow + NARROW_OFFSET).byte())

    def rows(self) -> Tensor:
        """The plain weights of the wide rows, and then of the narrow ones."""
        wide = self.wide.view(-1, 2, TEAM, NEURONS_PER_THREAD // 2).transpose(1, 2).reshape(self.wide.shape)
        return torch.cat([wide[:-1], self.narrow[:-1].short() - NARROW_OFFSET])

    def transform(self, features: Tensor, rounding: int, activations: Tensor, clipped_sums: Tensor | None) -> None:
        """Writes each board's products to the start of its row of `activations`."""
        launch(
            "transform_features",
            len(features) * TEAM,
            self.wide,
            self.narrow,
            features,
            rounding,
            activations.shape[1],
            activations,
            clipped_sums,
            slices=self.wide.shape[1] // SLICE,
        )
