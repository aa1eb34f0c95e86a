"""The hyperparameters. Their defaults made the shipped network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # The feature transformer's neurons for each side, in whole slices of 128.
    width: int = 768
    batch_size: int = 1 << 17
    # The share of a batch that goes through the backward pass.
    backward_share: float = 3 / 8
    # The teacher's centipawns for an output of 1.0.
    centipawns_per_output: float = 185

    # The peak learning rate, which falls linearly to zero.
    learning_rate: float = 0.0014
    warm_up_steps: int = 200
    # Each part's multiple of that rate.
    parent_rate_factor: float = 1
    dense_rate_factor: float = 4
    # A row's or a bucket's own weights learn more slowly than those that it shares, and decay faster.
    own_rate_factor: float = 0.5
    shared_weight_decay: float = 0.01
    own_weight_decay: float = 0.05
    # Rare rows take shorter steps: a step is scaled by sqrt(uses / (uses + rare_uses)), for the uses in a batch.
    rare_uses: float = 16

    # The most steps between two updates of SOAP's bases.
    parent_basis_period: int = 16384
    dense_basis_period: int = 4096
