// The network's sizes and scales, as in shape.py.
#pragma once

// A piece is `side * KINDS + kind`, with the viewer as side 0.
constexpr int PIECES = 12;
constexpr int SQUARES = 64;
constexpr int KING_BUCKETS = 32;
// A pawn cannot stand on a back rank.
constexpr int PAWN_SQUARES = 48;
constexpr int PAWNS = 2 * PAWN_SQUARES;

// Placements have wide rows, of 16-bit weights. Threats and pawn pairs have narrow ones, of 8 bits.
constexpr int WIDE_ROWS = KING_BUCKETS * PIECES * SQUARES;
constexpr int THREAT_ROWS = 59808;
constexpr int NARROW_ROWS = THREAT_ROWS + PAWNS * (PAWNS - 1) / 2;
constexpr int ROWS = WIDE_ROWS + NARROW_ROWS;
// A narrow weight is stored plus this, so that whole words of them can be added without signs.
constexpr int NARROW_OFFSET = 128;

// What 1.0 is stored as in the feature transformer, and in the second layer's inputs.
constexpr int HIDDEN_ONE = 255;
constexpr int ACTIVATION_ONE = 127;
// This takes the product of two clipped sums to the scale of the second layer's inputs.
constexpr int PRODUCT_SHIFT = 9;

constexpr int TALLIES_PER_SIDE = 40;
constexpr int OUTPUT_BUCKETS = 8;
constexpr int SECOND = 16;
constexpr int THIRD = 32;
// The last two layers' inputs end with a 1 for the biases, and with zeros up to a whole vector.
constexpr int PADDING = 8;
