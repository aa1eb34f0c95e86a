// Makes boards from what `lab play` writes, and gives the keys by which a batch is sorted.
#include "board.cuh"
#include "shape.cuh"

constexpr int MAX_PIECES = 32;

// As in play/packed.rs. Each occupied square has a nibble, which is `kind * 2 + side`.
struct PackedPosition {
    Bitboard occupied;
    unsigned char nibbles[MAX_PIECES / 2];
};

KERNEL unpack_positions(Count threads, const PackedPosition* positions, Board* boards) {
    THREAD(number, threads);
    const PackedPosition& position = positions[number];
    Board board = {};
    int slot = 0;
    FOR_EACH(square, position.occupied) {
        if (slot == MAX_PIECES) break;
        int piece = (position.nibbles[slot / 2] >> slot % 2 * 4) & 0xF;
        board.kinds[piece / 2 % KINDS] |= square;
        board.sides[piece % 2] |= square;
        slot++;
    }
    boards[number] = board;
}

// Boards with equal keys take the same paths through the kernels, and share many rows.
KERNEL key_boards(Count threads, const Board* boards, const Count* indices, short* keys) {
    THREAD(number, threads);
    Board board = boards[indices[number]];
    keys[number] = count(board.occupied()) * KING_BUCKETS + board.king_bucket();
}
