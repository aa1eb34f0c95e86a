// As much of the rules as a detour needs: no castling, no en passant, and promotion only to a queen.
#pragma once

#include "board.cuh"

// A move whose bitboards are empty stands for no move.
struct Move {
    Bitboard from;
    Bitboard to;

    __device__ bool exists() const { return from; }
    __device__ bool promotes(const Board& board) const { return (from & board.kinds[PAWN]) && (to & RANK_8); }
    __device__ int arriving(const Board& board) const { return promotes(board) ? QUEEN : board.kind_at(from); }
};

__device__ inline Board after(Board board, Move move) {
    int arriving = move.arriving(board);
    for (int kind = 0; kind < KINDS; kind++) {
        board.kinds[kind] &= ~(move.from | move.to);
        board.kinds[kind] |= kind == arriving ? move.to : 0;
    }
    board.sides[US] ^= move.from | move.to;
    board.sides[THEM] &= ~move.to;
    return board.turned();
}

__device__ inline bool is_legal(const Board& board, Move move) { return !after(board, move).in_check(THEM); }

// A piece's value in centipawns.
__device__ inline int piece_value(int kind) {
    if (kind == PAWN) return 100;
    if (kind == KNIGHT) return 320;
    if (kind == BISHOP) return 330;
    if (kind == ROOK) return 500;
    return kind == QUEEN ? 950 : 0;
}

__device__ inline int immediate_gain(const Board& board, Move move) {
    return piece_value(board.kind_at(move.to)) + (move.promotes(board) ? piece_value(QUEEN) - piece_value(PAWN) : 0);
}

__device__ inline Bitboard cheapest_of(const Board& board, Bitboard pieces) {
    Bitboard cheapest = 0;
    for (int kind = KING; kind >= PAWN; kind--) {
        cheapest = pieces & board.kinds[kind] ? lowest(pieces & board.kinds[kind]) : cheapest;
    }
    return cheapest;
}

// Static exchange evaluation, as in board/see.rs.
__device__ inline bool see_at_least(const Board& board, Move move, int threshold) {
    int surplus = immediate_gain(board, move) - threshold;
    if (surplus < 0) return false;
    int exposed = piece_value(move.arriving(board));
    Bitboard standing = board.occupied() ^ move.from;
    // The pieces of the side that wins the exchange if it stops here.
    Bitboard winners = board.sides[US];
    while (surplus < exposed) {
        Bitboard attackers = board.attackers(move.to, standing);
        Bitboard capturer = cheapest_of(board, attackers & ~winners);
        bool would_be_check = (capturer & board.kinds[KING]) && (attackers & winners);
        if (!capturer || would_be_check) break;
        winners ^= board.occupied();
        surplus = exposed - surplus - 1;
        exposed = piece_value(board.kind_at(capturer));
        standing ^= capturer;
    }
    return winners == board.sides[US];
}
