"""The student's feature transformer: its weights, their gradients, and their steps."""

import torch
from torch import Tensor

from .device import launch
from .parents import BIAS_PARENT, parents
from .settings import Settings
from .shape import HIDDEN_ONE, NARROW_ROWS, PLACEMENTS, ROWS, WIDE_ROWS
from .soap import BETA1, BETA2, Soap
from .tables import SLICE, TEAM, Tables

INITIAL_RANGE = 0.08
INITIAL_BIAS = 0.2
# With this limit on the parents, 32 placements and their own weights fit into a sum of 16 bits.
PLACEMENT_LIMIT = 1.98
# With this one, the parents of narrow rows fit into a byte.
BYTE_LIMIT = 126 / HIDDEN_ONE

# As in kernels/transformer_backward.cu: the uses of a row fill whole groups, and so many threads sort a list.
GROUP = 8
SORT_THREADS = 16
# A team of threads sums so many groups.
RUN = 16
# There is room for so many groups for each perspective, which is well above the mean.
GROUPS_PER_PERSPECTIVE = 12
# The optimiser's kernels give each thread so many neurons.
QUAD = 4


def initial_parents(count: int, settings: Settings) -> Soap:
    weights = torch.zeros(count, settings.width)
    weights[:PLACEMENTS].uniform_(-INITIAL_RANGE, INITIAL_RANGE)
    weights[BIAS_PARENT] = INITIAL_BIAS
    return Soap(
        weights,
        rate_factor=settings.parent_rate_factor,
        weight_decay=settings.shared_weight_decay,
        limit=torch.where(torch.arange(count)[:, None] < PLACEMENTS, PLACEMENT_LIMIT, BYTE_LIMIT),
        input_period=settings.parent_basis_period,
        neuron_period=None,
    )


class FeatureTransformer:
    """A row is the sum of its own weights, which AdamW moves, and its parent's, which SOAP moves."""

    def __init__(self, settings: Settings) -> None:
        width = settings.width
        assert width % SLICE == 0
        self.settings = settings
        self.parent_of = torch.tensor(parents(), dtype=torch.int32)
        parent_count = int(self.parent_of.max()) + 1
        self.parents = initial_parents(parent_count, settings)
        by_parent = self.parent_of.sort()
        self.children = by_parent.indices.int()
        self.first_children = torch.searchsorted(by_parent.values, torch.arange(parent_count + 1).int()).int()

        self.own_weights = torch.zeros(ROWS, width)
        self.gradient = torch.zeros(ROWS, width)
        self.means = torch.zeros(ROWS, width, dtype=torch.bfloat16)
        self.variances = torch.zeros(ROWS, width)
        # How often the latest batch used each row, and how many batches have used it.
        self.uses = torch.zeros(ROWS, dtype=torch.int32)
        self.updates = torch.zeros(ROWS, dtype=torch.int32)
        # The `Hyperparameters` of kernels/transformer_optimiser.cu. The first is the learning rate.
        self.hyperparameters = torch.tensor([0, settings.own_weight_decay, BETA1, BETA2, settings.rare_uses])

        self.tables = Tables.of_rows(torch.zeros(WIDE_ROWS, width), torch.zeros(NARROW_ROWS, width))
        self.update_rows()

    def backward(self, features: Tensor, chosen: Tensor, sum_gradients: Tensor) -> None:
        """Finds the gradients of the rows and of the parents. The last row of `sum_gradients` is zero."""
        perspectives = 2 * len(chosen)
        self.uses.zero_()
        launch("count_uses", SORT_THREADS * perspectives, chosen, features, self.uses)

        groups = (self.uses + GROUP - 1) // GROUP
        group_ends = groups.cumsum(0, dtype=torch.int32)
        cursors = (group_ends - groups) * GROUP
        runs = (perspectives * GROUPS_PER_PERSPECTIVE + ROWS) // RUN
        group_rows = torch.empty(runs * RUN, dtype=torch.int32)
        # The spare places of a group name the perspective after the last, whose gradient is zero.
        users = torch.full((runs * RUN * GROUP,), perspectives, dtype=torch.int32)
        launch("list_users", SORT_THREADS * perspectives, chosen, features, len(users), cursors, users, group_rows)

        sorted_uses = (group_ends[-1:], group_rows, users)
        slices = self.settings.width // SLICE
        launch("sum_row_gradients", runs * TEAM, RUN, *sorted_uses, sum_gradients, self.gradient, slices=slices)
        self.launch_on_rows(
            "sum_parent_gradients",
            len(self.parents.gradient),
            self.first_children,
            self.children,
            self.uses,
            self.gradient,
            self.parents.gradient,
        )

    def step(self, learning_rate: Tensor) -> None:
        self.parents.step(learning_rate)
        self.updates += self.uses > 0
        self.hyperparameters[:1] = learning_rate * self.settings.own_rate_factor
        self.update_rows()

    def update_rows(self) -> None:
        """Moves the rows' own weights, clears their gradient, and rounds the sums into the tables."""
        self.launch_on_rows(
            "update_rows",
            ROWS,
            self.hyperparameters,
            self.uses,
            self.updates,
            self.parent_of,
            self.gradient,
            self.means,
            self.variances,
            self.parents.weights,
            self.own_weights,
            self.tables.wide,
            self.tables.narrow,
        )

    def launch_on_rows(self, kernel: str, rows: int, *arguments: Tensor) -> None:
        quads = self.settings.width // QUAD
        launch(kernel, rows * quads, quads, *arguments)
