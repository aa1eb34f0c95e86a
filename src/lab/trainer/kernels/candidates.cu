// The position that a walker tries next: a random move, after which checks and winning captures are played out.
#include "moves.cuh"
#include "random.cuh"
#include "walk.cuh"

// At most this many random moves are tried to find one that is legal and loses no material.
constexpr int MAX_RANDOM_TRIES = 12;
constexpr int MAX_QUIESCENCE_PLIES = 12;

// The move of that number, among all that we could make if checks did not matter.
__device__ inline Move nth_move(const Board& board, int number) {
    Bitboard pieces = board.sides[US];
    Bitboard targets = board.targets(lowest(pieces));
    while (number >= count(targets)) {
        number -= count(targets);
        pieces ^= lowest(pieces);
        targets = board.targets(lowest(pieces));
    }
    for (; number > 0; number--) targets ^= lowest(targets);
    return {lowest(pieces), lowest(targets)};
}

__device__ inline Move random_sound_move(const Board& board, Rng& rng) {
    int moves = 0;
    FOR_EACH(from, board.sides[US]) moves += count(board.targets(from));
    for (int attempt = 0; moves && attempt < MAX_RANDOM_TRIES; attempt++) {
        Move move = nth_move(board, rng.below(moves));
        if (see_at_least(board, move, 0) && is_legal(board, move)) return move;
    }
    return {};
}

// The largest capture or promotion, if any, among those that win material.
__device__ inline Move winning_capture(const Board& board) {
    Move best = {};
    int best_gain = 0;
    FOR_EACH(from, board.sides[US]) {
        Bitboard promotions = from & board.kinds[PAWN] ? RANK_8 : 0;
        FOR_EACH(to, board.targets(from) & (board.sides[THEM] | promotions)) {
            Move move = {from, to};
            int gain = immediate_gain(board, move);
            if (gain > best_gain && see_at_least(board, move, 1) && is_legal(board, move)) {
                best = move;
                best_gain = gain;
            }
        }
    }
    return best;
}

// A move out of check. It prefers one that loses nothing, then the one that takes most, and breaks ties at random.
__device__ inline Move evasion(const Board& board, Rng& rng) {
    constexpr int TIE_BREAKS = 256;
    constexpr int SOUND_BONUS = 1 << 24;
    Move best = {};
    int best_priority = -1;
    FOR_EACH(from, board.sides[US]) {
        FOR_EACH(to, board.targets(from)) {
            Move move = {from, to};
            if (!is_legal(board, move)) continue;
            int priority = see_at_least(board, move, 0) * SOUND_BONUS + immediate_gain(board, move) * TIE_BREAKS;
            priority += rng.below(TIE_BREAKS);
            if (priority > best_priority) {
                best = move;
                best_priority = priority;
            }
        }
    }
    return best;
}

// The kings have at most one minor piece between them.
__device__ inline bool is_insufficient_material(const Board& board) {
    return count(board.occupied()) <= 3 && !(board.kinds[PAWN] | board.kinds[ROOK] | board.kinds[QUEEN]);
}

// A walker at its root makes no random move, and only plays out the captures. A candidate's sign converts its score
// to that of the side to move on the walker's board. The sign is zero if no quiet position was reached.
KERNEL make_candidates(Count threads, const Board* walkers, const Walk* walks, const Count* seeds, Board* candidates,
                       int* signs) {
    THREAD(walker, threads);
    Rng rng = {(unsigned long long)seeds[walker]};
    Board board = walkers[walker];
    bool is_root = walks[walker].failures == AT_ROOT;
    Move move = is_root ? Move{} : random_sound_move(board, rng);
    bool has_begun = is_root || move.exists();
    int plies = 0;
    do {
        if (move.exists()) {
            board = after(board, move);
            plies++;
        }
        move = winning_capture(board);
        if (!move.exists() && board.in_check(US)) move = evasion(board, rng);
    } while (move.exists() && plies <= MAX_QUIESCENCE_PLIES);

    bool is_usable = has_begun && !move.exists() && !is_insufficient_material(board) && !board.in_check(US);
    int sign = plies % 2 ? -1 : 1;
    candidates[walker] = board;
    signs[walker] = is_usable ? sign : 0;
}
