"""The network's sizes and scales, as in kernels/shape.cuh."""

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
KINDS = 6
# A piece is `side * KINDS + kind`, with the viewer as side 0.
PIECES = 2 * KINDS
SQUARES = 64
KING_BUCKETS = 32
# A pawn cannot stand on a back rank.
PAWN_SQUARES = 48
PAWNS = 2 * PAWN_SQUARES

PLACEMENTS = PIECES * SQUARES
THREAT_ROWS = 59808
PAIR_ROWS = PAWNS * (PAWNS - 1) // 2
# Placements have wide rows, of 16-bit weights. Threats and pawn pairs have narrow ones, of 8 bits.
WIDE_ROWS = KING_BUCKETS * PLACEMENTS
NARROW_ROWS = THREAT_ROWS + PAIR_ROWS
ROWS = WIDE_ROWS + NARROW_ROWS
# A narrow weight is stored plus this, so that whole words of them can be added without signs.
NARROW_OFFSET = 128

# What 1.0 is stored as in the feature transformer, and in the second layer's inputs.
HIDDEN_ONE = 255
ACTIVATION_ONE = 127
# This takes the product of two clipped sums to the scale of the second layer's inputs.
PRODUCT_SHIFT = 9

TALLIES = 80
OUTPUT_BUCKETS = 8
SECOND = 16
THIRD = 32
# The third layer reads the second's ReLUs, and then its squares.
THIRD_INPUTS = 2 * SECOND
# The output reads the second layer's sums, and then the third's ReLUs.
OUTPUT_INPUTS = SECOND + THIRD
# A dense layer's inputs end with a 1 for the biases, and with zeros up to a whole vector.
SECOND_PADDING = 16
PADDING = 8
