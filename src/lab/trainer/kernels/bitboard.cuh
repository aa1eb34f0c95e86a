// Sets of squares, and the attacks of pieces. A single square is a set too.
#pragma once

using Bitboard = unsigned long long;

enum Kind { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS };
enum Side { US, THEM };

constexpr Bitboard FILE_A = 0x0101010101010101;
constexpr Bitboard RANK_1 = 0xFF;
constexpr Bitboard RANK_3 = RANK_1 << 16;
constexpr Bitboard RANK_8 = RANK_1 << 56;
constexpr Bitboard DIAGONAL = 0x8040201008040201;
constexpr Bitboard ANTIDIAGONAL = 0x0102040810204080;

__device__ inline int count(Bitboard set) { return __popcll(set); }
__device__ inline Bitboard lowest(Bitboard set) { return set & (0 - set); }
__device__ inline int square_of(Bitboard bit) { return __ffsll(bit) - 1; }
__device__ inline Bitboard west(Bitboard set) { return (set & ~FILE_A) >> 1; }
__device__ inline Bitboard east(Bitboard set) { return (set << 1) & ~FILE_A; }
__device__ inline Bitboard beside(Bitboard set) { return west(set) | east(set); }
__device__ inline Bitboard forward(int side, Bitboard set) { return side == US ? set << 8 : set >> 8; }
__device__ inline Bitboard shift_ranks(Bitboard set, int ranks) {
    return ranks > 0 ? set << 8 * ranks : set >> -8 * ranks;
}

#define FOR_EACH(bit, set) for (Bitboard rest_##bit = (set), bit; (bit = lowest(rest_##bit)); rest_##bit ^= bit)

// The squares, and all those ahead of them.
__device__ inline Bitboard fill_forward(int side, Bitboard set) {
    for (int shift = 8; shift < 64; shift *= 2) set |= side == US ? set << shift : set >> shift;
    return set;
}

// Hyperbola quintessence, which needs no tables.
__device__ inline Bitboard slide(Bitboard from, Bitboard line, Bitboard occupied) {
    line &= ~from;
    Bitboard blockers = occupied & line;
    return ((blockers - from) ^ __brevll(__brevll(blockers) - __brevll(from))) & line;
}

// The attacks of one piece, or of any number of pawns.
__device__ inline Bitboard attacks(int side, int kind, Bitboard from, Bitboard occupied) {
    Bitboard near = beside(from);
    Bitboard far = west(west(from)) | east(east(from));
    if (kind == PAWN) return forward(side, near);
    if (kind == KNIGHT) return near << 16 | near >> 16 | far << 8 | far >> 8;
    if (kind == KING) return near | (near | from) << 8 | (near | from) >> 8;

    int rank = square_of(from) / 8;
    int file = square_of(from) % 8;
    Bitboard all = 0;
    if (kind != BISHOP) all = slide(from, FILE_A << file, occupied) | slide(from, RANK_1 << 8 * rank, occupied);
    if (kind == ROOK) return all;
    all |= slide(from, shift_ranks(DIAGONAL, rank - file), occupied);
    return all | slide(from, shift_ranks(ANTIDIAGONAL, rank + file - 7), occupied);
}
