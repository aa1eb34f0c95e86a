// A position, without castling rights, en passant or counters. The side to move plays up the board.
#pragma once

#include "bitboard.cuh"
#include "launch.cuh"

struct alignas(16) Board {
    Bitboard kinds[KINDS];
    Bitboard sides[2];

    __device__ Bitboard occupied() const { return sides[US] | sides[THEM]; }
    __device__ Bitboard pieces(int side, int kind) const { return sides[side] & kinds[kind]; }

    // The kind of the piece on the square, or `KINDS` if it is empty.
    __device__ int kind_at(Bitboard square) const {
        int found = KINDS;
        for (int kind = 0; kind < KINDS; kind++) found = kinds[kind] & square ? kind : found;
        return found;
    }

    // The board as the other side sees it. That swaps the wings too, which no network can tell.
    __device__ Board turned() const {
        Board other = {{}, {__brevll(sides[THEM]), __brevll(sides[US])}};
        for (int kind = 0; kind < KINDS; kind++) other.kinds[kind] = __brevll(kinds[kind]);
        return other;
    }

    // The pieces of both sides that attack the square, if only those on `standing` are left.
    __device__ Bitboard attackers(Bitboard square, Bitboard standing) const {
        auto from = [&](int side, int kind) { return attacks(side, kind, square, standing); };
        Bitboard found = from(THEM, PAWN) & pieces(US, PAWN);
        found |= from(US, PAWN) & pieces(THEM, PAWN);
        found |= from(US, KNIGHT) & kinds[KNIGHT];
        found |= from(US, KING) & kinds[KING];
        found |= from(US, BISHOP) & (kinds[BISHOP] | kinds[QUEEN]);
        found |= from(US, ROOK) & (kinds[ROOK] | kinds[QUEEN]);
        return found & standing;
    }

    __device__ bool in_check(int side) const { return attackers(pieces(side, KING), occupied()) & sides[1 - side]; }

    // Where our piece could go, if checks did not matter.
    __device__ Bitboard targets(Bitboard from) const {
        Bitboard attacked = attacks(US, kind_at(from), from, occupied());
        if (!(from & kinds[PAWN])) return attacked & ~sides[US];
        Bitboard push = forward(US, from) & ~occupied();
        Bitboard double_push = forward(US, push & RANK_3) & ~occupied();
        return (attacked & sides[THEM]) | push | double_push;
    }

    // Our king's square, once the board is mirrored so that it stands on files a to d.
    __device__ int king_bucket() const {
        int king = square_of(pieces(US, KING));
        return king / 8 * 4 + min(king % 8, 7 - king % 8);
    }
};

// Every board has two perspectives: first that of the side to move, and then the other side's.
__device__ inline Board seen_from(const Board* boards, Count perspective) {
    return perspective % 2 ? boards[perspective / 2].turned() : boards[perspective / 2];
}
