// The tallies, which must equal those of the engine's attack_map.rs and tallies.rs.
#include "board.cuh"
#include "shape.cuh"

constexpr Bitboard FAR_HALF = ~0ull << 32;
constexpr Bitboard LIGHT_SQUARES = 0x55AA55AA55AA55AA;

// The squares that one side attacks.
struct AttackMap {
    Bitboard by[KINDS] = {};
    Bitboard attacked = 0;
    Bitboard attacked_twice = 0;
    Bitboard front_spans;
    Bitboard pawn_files;

    __device__ AttackMap(const Board& board, int side) {
        front_spans = fill_forward(side, forward(side, board.pieces(side, PAWN)));
        pawn_files = fill_forward(1 - side, front_spans);
        by[PAWN] = attacks(side, PAWN, board.pieces(side, PAWN), 0);
        attacked = by[PAWN];
#pragma unroll
        for (int kind = KNIGHT; kind < KINDS; kind++) {
            FOR_EACH(from, board.pieces(side, kind)) {
                Bitboard more = attacks(side, kind, from, board.occupied());
                by[kind] |= more;
                attacked_twice |= attacked & more;
                attacked |= more;
            }
        }
    }

    // Where a pawn of the other side is not passed.
    __device__ Bitboard pawn_stop_zone() const { return front_spans | beside(front_spans); }
};

// Writes our tallies, one after another.
struct TallyWriter {
    const Board& board;
    const AttackMap& ours;
    const AttackMap& theirs;
    signed char* next;

    // An input reaches 1.0 at about the limit of its count, and goes no further.
    __device__ void tally(int limit, Bitboard set) {
        *next++ = min(ACTIVATION_ONE, count(set) * (ACTIVATION_ONE / limit));
    }

    __device__ Bitboard own(int kind) const { return board.pieces(US, kind); }
    __device__ Bitboard enemy(int kind) const { return board.pieces(THEM, kind); }
    __device__ Bitboard not_ours() const { return ~board.sides[US]; }

    // The squares that we attack, and that are guarded at most by their king or a queen alone.
    __device__ Bitboard weak() const {
        return ours.attacked & ~theirs.attacked_twice & (~theirs.attacked | theirs.by[KING] | theirs.by[QUEEN]);
    }

    __device__ Bitboard safe() const { return not_ours() & (~theirs.attacked | (weak() & ours.attacked_twice)); }

    __device__ void material() {
        tally(8, own(PAWN));
        tally(3, own(KNIGHT));
        tally(3, own(BISHOP));
        tally(3, own(ROOK));
        tally(2, own(QUEEN));
    }

    // A piece's mobility leaves out the squares that a lesser piece guards.
    __device__ void mobility_and_space() {
        Bitboard for_minors = not_ours() & ~theirs.by[PAWN];
        Bitboard for_rooks = for_minors & ~theirs.by[KNIGHT] & ~theirs.by[BISHOP];
        tally(14, ours.by[KNIGHT] & for_minors);
        tally(18, ours.by[BISHOP] & for_minors);
        tally(21, ours.by[ROOK] & for_rooks);
        tally(21, ours.by[QUEEN] & for_rooks & ~theirs.by[ROOK]);
        tally(8, ours.by[KING] & not_ours() & ~theirs.attacked);
        tally(15, ours.attacked & FAR_HALF & safe());
        tally(21, ours.attacked_twice & ~theirs.attacked_twice);
        tally(2, own(ROOK) & ~ours.pawn_files);
    }

    __device__ void king_attack() {
        Bitboard ring = theirs.by[KING];
        Bitboard zone = ring | forward(THEM, ring);
        tally(4, ours.by[PAWN] & zone);
        tally(4, ours.by[KNIGHT] & zone);
        tally(4, ours.by[BISHOP] & zone);
        tally(5, ours.by[ROOK] & zone);
        tally(6, ours.by[QUEEN] & zone);
        tally(4, ours.attacked_twice & ring);
        tally(4, weak() & ring);
        tally(10, theirs.attacked_twice & zone);

        auto checking_squares = [&](int kind) { return attacks(US, kind, enemy(KING), board.occupied()); };
        auto checks = [&](int kind) { return ours.by[kind] & checking_squares(kind); };
        tally(2, checks(KNIGHT) & safe());
        tally(2, checks(BISHOP) & safe());
        tally(2, checks(ROOK) & safe());
        tally(3, checks(QUEEN) & safe());
        tally(4, (checks(KNIGHT) | checks(BISHOP) | checks(ROOK)) & not_ours());
        tally(18, checking_squares(QUEEN) & ~board.sides[THEM]);
    }

    __device__ Bitboard pushes() const { return forward(US, own(PAWN)) & ~board.occupied(); }

    __device__ void threats() {
        Bitboard majors = enemy(ROOK) | enemy(QUEEN);
        Bitboard non_pawns = enemy(KNIGHT) | enemy(BISHOP) | majors;
        Bitboard by_minors = ours.by[KNIGHT] | ours.by[BISHOP];
        Bitboard safe_pushes = pushes() & ~theirs.by[PAWN] & (ours.attacked | ~theirs.attacked);
        tally(3, enemy(PAWN) & ours.attacked & ~theirs.attacked);
        tally(2, non_pawns & ours.attacked & ~theirs.attacked);
        tally(4, non_pawns & ~theirs.attacked);
        tally(3, board.sides[THEM] & ours.attacked_twice & ~theirs.attacked_twice & ~theirs.by[PAWN]);
        tally(2, (non_pawns & ours.by[PAWN]) | (majors & by_minors) | (enemy(QUEEN) & ours.by[ROOK]));
        tally(2, non_pawns & attacks(US, PAWN, safe_pushes, 0));
    }

    __device__ void pawns_and_bishops() {
        Bitboard passed = own(PAWN) & ~theirs.pawn_stop_zone();
        tally(8, pushes());
        tally(4, passed);
        tally(2, forward(US, passed) & FAR_HALF & ~board.occupied() & ~theirs.attacked);
        tally(4, fill_forward(US, passed) & FAR_HALF & (theirs.attacked | board.sides[THEM]));

        auto if_has_bishop = [&](Bitboard colour) { return own(BISHOP) & colour ? colour : 0; };
        Bitboard colours = if_has_bishop(LIGHT_SQUARES) | if_has_bishop(~LIGHT_SQUARES);
        tally(8, colours & own(PAWN));
        tally(8, colours & enemy(PAWN));
        tally(2, colours & enemy(BISHOP));
    }
};

// In a board's row of `activations`, the tallies follow the `width` products of the feature transformer.
KERNEL write_tallies(Count threads, const Board* boards, Count width, Count row_length, signed char* activations) {
    THREAD(perspective, threads);
    Board board = seen_from(boards, perspective);
    AttackMap ours(board, US);
    AttackMap theirs(board, THEM);
    // The bytes are gathered in registers, and stored as words.
    constexpr int WORDS = TALLIES_PER_SIDE / sizeof(Count);
    union {
        signed char bytes[TALLIES_PER_SIDE];
        Count words[WORDS];
    } tallies;
    TallyWriter writer = {board, ours, theirs, tallies.bytes};
    writer.material();
    writer.mobility_and_space();
    writer.king_attack();
    writer.threats();
    writer.pawns_and_bishops();

    Count* place = (Count*)(activations + perspective / 2 * row_length + width + perspective % 2 * TALLIES_PER_SIDE);
    for (int word = 0; word < WORDS; word++) place[word] = tallies.words[word];
}
