// Our network's inputs, as in influence.rs, relations.rs, features.rs and tallies.rs.
#include "board.cuh"
#include "launch.cuh"
#include "rows.cuh"

constexpr int RELATION_COUNT = 4128, PLACEMENT_COUNT = 768, TALLIES_PER_SIDE = 40;
constexpr int PIECES = 2 * KINDS, PASSED = PIECES, ISOLATED = PIECES + 1, UNOPPOSED = PIECES + 2;

struct Influence {
    Bitboard by[KINDS], attacked, twice, front_spans, pawn_files;

    __device__ Influence(const Board& board, int side) : by(), attacked(), twice() {
        front_spans = fill_forward(side, forward(side, board.pieces(side, PAWN)));
        pawn_files = fill_forward(1 - side, front_spans);
        attacked = by[PAWN] = attacks(side, PAWN, board.pieces(side, PAWN), 0);
#pragma unroll
        for (int kind = KNIGHT; kind < KINDS; kind++) FOR_EACH(from, board.pieces(side, kind)) {
            Bitboard more = attacks(side, kind, from, board.occupied());
            by[kind] |= more, twice |= attacked & more, attacked |= more;
        }
    }

    __device__ Bitboard barred() const { return front_spans | beside(front_spans); }
};

// The rare list that has more than `slots` inputs loses the last ones.
__device__ inline void list_inputs(const Board& board, const Influence* influence, short* list, int slots) {
    int king = square_of(board.pieces(US, KING)), mirror = king % 8 < 4 ? 0 : 7, first = 0, listed = 0;
    int rank = king / 8, file = king % 8 ^ mirror, bucket = rank ? 2 + 2 * min(rank, 4) + file / 2 : file;
#pragma unroll
    for (int piece = 0; piece < PIECES; piece++) FOR_EACH(at, board.pieces(piece % 2, piece / 2)) {
        int plane = piece % 2 * KINDS + piece / 2;
        list[listed++] = RELATION_COUNT + bucket * PLACEMENT_COUNT + plane * 64 + (square_of(at) ^ mirror);
    }
#pragma unroll
    for (int relation = 0; relation <= UNOPPOSED; relation++) {
#pragma unroll
        for (int piece = 0; piece < 2 * KING; piece++) {
            int side = piece % 2, kind = piece / 2;
            if (kind != PAWN && relation >= PASSED || kind == QUEEN && relation % 2 == side) continue;
            Bitboard related = relation == PASSED      ? ~influence[1 - side].barred()
                               : relation == ISOLATED  ? ~beside(influence[side].pawn_files)
                               : relation == UNOPPOSED ? ~influence[1 - side].front_spans
                                                       : influence[relation % 2].by[relation / 2 % KINDS];
            FOR_EACH(at, related & board.pieces(side, kind)) {
                int seen = square_of(at) ^ mirror;
                if (listed < slots) list[listed++] = first + (kind == PAWN ? seen - 8 : seen / 2);
            }
            first += kind == PAWN ? 48 : 32;
        }
    }
}

__device__ inline void list_tallies(const Board& board, const Influence& ours, const Influence& theirs, Bfloat* out) {
    auto tally = [&](int limit, Bitboard set) { *out++ = to_bfloat(min(127, count(set) * (127 / limit))); };
    auto own = [&](int kind) { return board.pieces(US, kind); };
    auto enemy = [&](int kind) { return board.pieces(THEM, kind); };
    const Bitboard *by = ours.by, *guard = theirs.by, far_half = ~0ull << 32, light = 0x55AA55AA55AA55AA;
    Bitboard occupied = board.occupied(), not_ours = ~board.sides[US], ring = guard[KING];
    Bitboard weak = ours.attacked & ~theirs.twice & (~theirs.attacked | ring | guard[QUEEN]);
    Bitboard safe = not_ours & (~theirs.attacked | weak & ours.twice);

    tally(8, own(PAWN));
    tally(3, own(KNIGHT));
    tally(3, own(BISHOP));
    tally(3, own(ROOK));
    tally(2, own(QUEEN));

    Bitboard for_minors = not_ours & ~guard[PAWN], for_rooks = for_minors & ~guard[KNIGHT] & ~guard[BISHOP];
    tally(14, by[KNIGHT] & for_minors);
    tally(18, by[BISHOP] & for_minors);
    tally(21, by[ROOK] & for_rooks);
    tally(21, by[QUEEN] & for_rooks & ~guard[ROOK]);
    tally(8, by[KING] & not_ours & ~theirs.attacked);
    tally(15, ours.attacked & far_half & safe);
    tally(21, ours.twice & ~theirs.twice);
    tally(2, own(ROOK) & ~ours.pawn_files);

    Bitboard zone = ring | forward(THEM, ring);
    tally(4, by[PAWN] & zone);
    tally(4, by[KNIGHT] & zone);
    tally(4, by[BISHOP] & zone);
    tally(5, by[ROOK] & zone);
    tally(6, by[QUEEN] & zone);
    tally(4, ours.twice & ring);
    tally(4, weak & ring);
    tally(10, theirs.twice & zone);
    auto checks = [&](int kind) { return by[kind] & attacks(US, kind, enemy(KING), occupied); };
    tally(2, checks(KNIGHT) & safe);
    tally(2, checks(BISHOP) & safe);
    tally(2, checks(ROOK) & safe);
    tally(3, checks(QUEEN) & safe);
    tally(4, (checks(KNIGHT) | checks(BISHOP) | checks(ROOK)) & not_ours);
    tally(18, attacks(US, QUEEN, enemy(KING), occupied) & ~board.sides[THEM]);

    Bitboard majors = enemy(ROOK) | enemy(QUEEN), officers = enemy(KNIGHT) | enemy(BISHOP) | majors;
    Bitboard pushes = forward(US, own(PAWN)) & ~occupied;
    Bitboard safe_pushes = pushes & ~guard[PAWN] & (ours.attacked | ~theirs.attacked);
    tally(3, enemy(PAWN) & ours.attacked & ~theirs.attacked);
    tally(2, officers & ours.attacked & ~theirs.attacked);
    tally(4, officers & ~theirs.attacked);
    tally(3, board.sides[THEM] & ours.twice & ~theirs.twice & ~guard[PAWN]);
    tally(2, officers & by[PAWN] | majors & (by[KNIGHT] | by[BISHOP]) | enemy(QUEEN) & by[ROOK]);
    tally(2, officers & attacks(US, PAWN, safe_pushes, 0));

    Bitboard passed = own(PAWN) & ~theirs.barred();
    Bitboard colours = (own(BISHOP) & light ? light : 0) | (own(BISHOP) & ~light ? ~light : 0);
    tally(8, pushes);
    tally(4, passed);
    tally(2, forward(US, passed) & far_half & ~occupied & ~theirs.attacked);
    tally(4, fill_forward(US, passed) & far_half & (theirs.attacked | board.sides[THEM]));
    tally(8, colours & own(PAWN));
    tally(8, colours & enemy(PAWN));
    tally(2, colours & enemy(BISHOP));
}

// A view is a board as one side sees it. The tallies end each row of the second layer's inputs.
KERNEL decode_views(Count threads, const Board* boards, Count slots, short* lists, Count width, Bfloat* inputs, Count* buckets) {
    THREAD(view, threads);
    Board board = view % 2 ? boards[view / 2].turned() : boards[view / 2];
    Influence influence[2] = {Influence(board, US), Influence(board, THEM)};
    list_inputs(board, influence, lists + view * slots, slots);
    Bfloat* row = inputs + view / 2 * 2 * (width + TALLIES_PER_SIDE);
    list_tallies(board, influence[US], influence[THEM], row + 2 * width + view % 2 * TALLIES_PER_SIDE);
    buckets[view / 2] = (count(board.occupied()) - 2) / 4;
}
