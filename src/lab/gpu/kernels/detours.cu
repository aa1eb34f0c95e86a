// Detours from the positions of games, as in label/detour.rs. Here the teacher chooses among the
// candidates of a step, so that each of them is a labelled position too.
#include "board.cuh"
#include "launch.cuh"

// Beyond this many centipawns, half of the positions are dropped, and half of the detours end.
constexpr int LOPSIDED = 350, HOPELESS = 600, MAX_CENTIPAWNS = 1500;
constexpr int MAX_DRAWS = 12, MAX_SETTLING_PLIES = 12;

// SplitMix64.
struct Rng {
    unsigned long long state;

    __device__ unsigned below(unsigned limit) {
        unsigned long long bits = state += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        return ((bits ^ bits >> 27) * 0x94D049BB133111EB >> 32) * limit >> 32;
    }
};

// From the records of sample.rs.
KERNEL unpack_samples(Count threads, const unsigned char* samples, Board* boards) {
    THREAD(number, threads);
    const unsigned char* sample = samples + 26 * number;
    Board board = {};
    for (int square = 0, slot = 0; square < 64 && slot < 32; square++) {
        if (!(sample[square / 8] >> square % 8 & 1)) continue;
        int piece = sample[8 + slot / 2] >> slot % 2 * 4 & 15;
        board.kinds[piece / 2 % KINDS] |= 1ull << square;
        board.sides[piece % 2] |= 1ull << square;
        slot++;
    }
    boards[number] = board;
}

// Each of these three gives an empty move if it finds none.
__device__ Move random_sound_move(const Board& board, Rng& rng) {
    int moves = 0;
    FOR_EACH(from, board.sides[US]) moves += count(board.targets(from));
    for (int draw = 0; moves && draw < MAX_DRAWS; draw++) {
        int skipped = rng.below(moves);
        Bitboard pieces = board.sides[US], targets;
        while (skipped >= count(targets = board.targets(lowest(pieces)))) {
            skipped -= count(targets);
            pieces &= pieces - 1;
        }
        while (skipped--) targets &= targets - 1;
        Move move = {lowest(pieces), lowest(targets)};
        if (see_at_least(board, move, 0) && is_legal(board, move)) return move;
    }
    return {};
}

__device__ Move winning_capture(const Board& board) {
    Move best = {};
    int best_gain = 0;
    FOR_EACH(from, board.sides[US]) {
        FOR_EACH(to, board.targets(from) & (board.sides[THEM] | (from & board.kinds[PAWN] ? LAST_RANK : 0))) {
            int gain = immediate_gain(board, {from, to});
            if (gain > best_gain && see_at_least(board, {from, to}, 1) && is_legal(board, {from, to})) {
                best = {from, to}, best_gain = gain;
            }
        }
    }
    return best;
}

__device__ Move evasion(const Board& board, Rng& rng) {
    Move best = {};
    int best_merit = -1;
    FOR_EACH(from, board.sides[US]) FOR_EACH(to, board.targets(from)) {
        if (!is_legal(board, {from, to})) continue;
        int merit = see_at_least(board, {from, to}, 0) << 24 | immediate_gain(board, {from, to}) << 8 | rng.below(256);
        if (merit > best_merit) best = {from, to}, best_merit = merit;
    }
    return best;
}

// A random move, after which checks and winning captures are played out. A candidate's sign turns
// its score into that of the side that moved, and is zero if there is no candidate.
KERNEL make_candidates(Count threads, Count each, const Board* walkers, const Count* seeds, Board* candidates, int* signs) {
    THREAD(number, threads);
    Rng rng = {(unsigned long long)seeds[number]};
    Board board = walkers[number / each];
    Move move = random_sound_move(board, rng);
    int plies = 0;
    for (; move.from && plies <= MAX_SETTLING_PLIES; plies++) {
        board = after(board, move);
        move = winning_capture(board);
        if (!move.from && board.in_check(US)) move = evasion(board, rng);
    }
    bool is_dead = count(board.occupied()) < 4 && !(board.kinds[PAWN] | board.kinds[ROOK] | board.kinds[QUEEN]);
    candidates[number] = board;
    signs[number] = !plies || move.from || is_dead || board.in_check(US) ? 0 : plies % 2 ? -1 : 1;
}

// Puts the candidates into the pool, which is a ring. Each walker goes on from its best one, or
// else from a new root.
KERNEL advance_walkers(Count threads, Count each, Count mean_steps, Board* walkers, const Count* seeds,
                       const Board* roots, const Board* candidates, const int* signs, const int* scores,
                       Count capacity, unsigned long long* made, Board* pool, short* pool_scores) {
    THREAD(walker, threads);
    Rng rng = {(unsigned long long)seeds[walker]};
    Count best = -1;
    for (Count at = walker * each; at < (walker + 1) * each; at++) {
        if (!signs[at]) continue;
        if (best < 0 || signs[at] * scores[at] > signs[best] * scores[best]) best = at;
        if (abs(scores[at]) > MAX_CENTIPAWNS || abs(scores[at]) > LOPSIDED && rng.below(2)) continue;
        Count slot = atomicAdd(made, 1ull) % capacity;
        pool[slot] = candidates[at], pool_scores[slot] = scores[at];
    }
    bool ends = best < 0 || abs(scores[best]) > HOPELESS || abs(scores[best]) > LOPSIDED && rng.below(2);
    walkers[walker] = ends || !rng.below(mean_steps) ? roots[walker] : candidates[best];
}
