// A detour is a random walk from a position of a game, its root. A walker moves to its candidate unless the teacher
// finds that this loses too much. So detours stay level for long, and every try is a labelled position.
#include "board.cuh"
#include "random.cuh"
#include "walk.cuh"

// The next four are leads in centipawns. Most walkers refuse to go beyond this one.
constexpr int UNEVEN_LEAD = 220;
// Beyond this, half of the positions are dropped, and a detour soon ends.
constexpr int LOPSIDED_LEAD = 350;
// Beyond this, a detour ends at once.
constexpr int DECIDED_LEAD = 600;
// Beyond this, no position is kept.
constexpr int MAX_CENTIPAWNS = 3000;

// One walker in so many goes on however far behind it is, so that the network knows such positions too.
constexpr int ANY_LEAD_ONE_IN = 23;
// One walker in so many lets the position become uneven.
constexpr int UNEVEN_ONE_IN = 5;
// A detour begins from only one uneven root in so many.
constexpr int UNEVEN_ROOT_ONE_IN = 4;
// One step in so many ends a lopsided detour.
constexpr int LOPSIDED_END_ONE_IN = 5;

// A walker gives up 1 to `TOLERANCE_STEPS` times so many centipawns for a move, on average.
constexpr int BASE_TOLERANCE = 12;
constexpr int TOLERANCE_STEPS = 4;
// The side that is ahead may also give back this part of its lead, which keeps the detour level.
constexpr int LEAD_DIVISOR = 3;
constexpr int MAX_FAILURES = 24;

constexpr int MEAN_STEPS = 70;
// Endings with fewer pieces have fewer positions to teach, so their detours are half as long.
constexpr int FEW_PIECES = 10;

// One walker's decisions about its candidate.
struct Walker {
    Count number;
    Walk walk;
    Rng rng;

    __device__ bool is_at_root() const { return walk.failures == AT_ROOT; }
    __device__ bool allows_any_lead() const { return number % ANY_LEAD_ONE_IN == 0; }
    __device__ bool allows_uneven() const { return number % UNEVEN_ONE_IN == 0; }

    // The candidate's `score` is for the side that moves now. Each failure raises the loss that is tolerated.
    __device__ bool accepts(int score) {
        if (is_at_root()) return true;
        int tolerated = BASE_TOLERANCE * (1 + number % TOLERANCE_STEPS) * (walk.failures + 1);
        if (!allows_any_lead()) tolerated += max(0, walk.score) / LEAD_DIVISOR;
        if (walk.score - score > int(rng.below(2 * tolerated))) return false;
        return allows_any_lead() || allows_uneven() || abs(score) <= max(UNEVEN_LEAD, abs(walk.score));
    }

    // Half of the refused candidates are dropped, and half of the lopsided ones.
    __device__ bool keeps_for_training(int lead, bool is_accepted) {
        if (lead > MAX_CENTIPAWNS) return false;
        if (!is_accepted && rng.one_in(2)) return false;
        return allows_any_lead() || lead <= LOPSIDED_LEAD || !rng.one_in(2);
    }

    // Whether the detour ends on the candidate, once that is accepted.
    __device__ bool ends_on(int lead, int pieces) {
        bool is_poor_root = is_at_root() && lead > UNEVEN_LEAD && !rng.one_in(UNEVEN_ROOT_ONE_IN);
        if (allows_any_lead()) {
            if (lead > MAX_CENTIPAWNS) return true;
        } else if (is_poor_root || lead > DECIDED_LEAD) {
            return true;
        } else if (lead > LOPSIDED_LEAD && rng.one_in(LOPSIDED_END_ONE_IN)) {
            return true;
        }
        return rng.one_in(pieces < FEW_PIECES ? MEAN_STEPS / 2 : MEAN_STEPS);
    }
};

// Puts the candidates into the pool, which is a ring buffer, and moves the walkers on.
// A walker whose detour ends begins the next one from its place in `roots`.
KERNEL advance_walkers(Count threads, Board* walkers, Walk* walks, const Count* seeds, const Board* roots,
                       const Board* candidates, const int* signs, const int* scores, Count capacity,
                       unsigned long long* added, Board* pool, short* pool_scores) {
    THREAD(number, threads);
    Walker walker = {number, walks[number], {(unsigned long long)seeds[number]}};
    int score = scores[number];
    bool is_usable = signs[number] != 0;
    bool is_accepted = is_usable && walker.accepts(signs[number] * score);
    if (is_usable && walker.keeps_for_training(abs(score), is_accepted)) {
        Count slot = atomicAdd(added, 1ull) % capacity;
        pool[slot] = candidates[number];
        pool_scores[slot] = score;
    }

    bool ends;
    if (is_accepted) {
        ends = walker.ends_on(abs(score), count(candidates[number].occupied()));
        walkers[number] = candidates[number];
        walks[number] = {score, 0};
    } else {
        ends = walker.is_at_root() || walker.walk.failures >= MAX_FAILURES;
        walks[number].failures++;
    }
    if (ends) {
        walkers[number] = roots[number];
        walks[number] = {0, AT_ROOT};
    }
}
