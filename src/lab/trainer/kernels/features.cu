// Lists the active features of each perspective. The teacher and the student read the same lists.
#include "board.cuh"
#include "features.cuh"

// features.py makes this. A threat's row is the sum of an entry from each table.
struct ThreatLayout {
    // The first row of each attacker and victim.
    int first[PIECES][PIECES];
    // The offset from that row, by the attacker, its square and the victim's square.
    int offset[PIECES][SQUARES][SQUARES];
};

// Writes rows four at a time. A list that is too long, which takes many promotions, loses its last features.
struct RowWriter {
    FourRows* rows;
    int slots;
    int count = 0;
    unsigned long long last_four = 0;

    __device__ void add(int row) {
        if (count == slots) return;
        last_four = last_four >> 16 | (unsigned long long)row << 48;
        count++;
        if (count % 4 == 0) *(unsigned long long*)&rows[count / 4 - 1] = last_four;
    }

    // Returns the number of real rows.
    __device__ int finish(int zero_row) {
        int real = count;
        while (count % 4) add(zero_row);
        return real;
    }
};

// Numbers the squares of a board as if it were mirrored so that our king stands on files a to d.
struct Perspective {
    Board board;
    int mirror;

    __device__ explicit Perspective(const Board& seen) : board(seen) {
        mirror = square_of(board.pieces(US, KING)) % 8 < 4 ? 0 : 7;
    }

    __device__ int square(Bitboard at) const { return square_of(at) ^ mirror; }
    __device__ int piece(Bitboard at) const { return (at & board.sides[THEM] ? KINDS : 0) + board.kind_at(at); }
    __device__ int pawn(Bitboard at) const { return (at & board.sides[THEM] ? PAWN_SQUARES : 0) + square(at) - 8; }
};

__device__ inline void list_placements(const Perspective& view, RowWriter& rows) {
    int bucket = view.board.king_bucket();
    FOR_EACH(at, view.board.occupied()) rows.add((bucket * PIECES + view.piece(at)) * SQUARES + view.square(at));
}

// The pieces on which an attack by that kind is a feature.
__device__ inline Bitboard victims_of(int kind, const Board& board) {
    if (kind == PAWN) return board.kinds[KNIGHT] | board.kinds[ROOK];
    Bitboard excluded = kind == BISHOP || kind == ROOK ? board.kinds[QUEEN] : 0;
    return board.occupied() & ~board.kinds[KING] & ~excluded;
}

__device__ inline void list_threats(const Perspective& view, const ThreatLayout* layout, RowWriter& rows) {
    const Board& board = view.board;
    FOR_EACH(from, board.occupied() & ~board.kinds[KING]) {
        int attacker = view.piece(from);
        int kind = attacker % KINDS;
        FOR_EACH(to, attacks(attacker / KINDS, kind, from, board.occupied()) & victims_of(kind, board)) {
            int victim = view.piece(to);
            // Two pieces of a kind attack each other, which is listed once.
            if (victim % KINDS == kind && view.square(from) < view.square(to)) continue;
            rows.add(layout->first[attacker][victim] + layout->offset[attacker][view.square(from)][view.square(to)]);
        }
    }
}

__device__ inline void list_pawn_pairs(const Perspective& view, RowWriter& rows) {
    Bitboard pawns = view.board.kinds[PAWN];
    FOR_EACH(one, pawns) {
        Bitboard file = FILE_A << square_of(one) % 8;
        Bitboard earlier = one - 1;
        FOR_EACH(other, pawns & (file | beside(file)) & earlier) {
            int high = max(view.pawn(one), view.pawn(other));
            int low = min(view.pawn(one), view.pawn(other));
            rows.add(THREAT_ROWS + high * (high - 1) / 2 + low);
        }
    }
}

KERNEL list_features(Count threads, const Board* boards, const ThreatLayout* __restrict__ layout, Features* lists) {
    THREAD(perspective, threads);
    Perspective view(seen_from(boards, perspective));
    Features& features = lists[perspective];
    RowWriter wide = {features.wide, WIDE_SLOTS};
    RowWriter narrow = {features.narrow, NARROW_SLOTS};
    list_placements(view, wide);
    list_threats(view, layout, narrow);
    list_pawn_pairs(view, narrow);
    features.wide_count = wide.finish(WIDE_ROWS);
    features.narrow_count = narrow.finish(NARROW_ROWS);
}
