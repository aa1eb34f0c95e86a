// The feature transformer's forward pass: sums of rows, clipped and multiplied in pairs of neighbours.
#include "features.cuh"
#include "launch.cuh"
#include "slices.cuh"

// The sums of one thread's neurons. Several lie in each word, so that one instruction adds them all.
struct Accumulator {
    // Each word has a pair of 16-bit sums.
    unsigned wide[PAIRS_PER_THREAD] = {};
    // Four narrow weights are added as one number, so their sums carry into each other.
    unsigned mixed[PAIRS_PER_THREAD / 2] = {};
    // The second and fourth of them are also added apart, in 16 bits each, which lets the carries be undone.
    unsigned odd[PAIRS_PER_THREAD / 2] = {};

    // A slice of a wide row holds the first half of each thread's neurons, and then the second halves.
    __device__ void add_wide(const Words* __restrict__ table, int row) {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            Words weights = table[(row * gridDim.y * 2 + blockIdx.y * 2 + half) * TEAM + threadIdx.x % TEAM];
            for (int word = 0; word < 4; word++) {
                wide[half * 4 + word] = __vadd2(wide[half * 4 + word], weights.at[word]);
            }
        }
    }

    __device__ void add_narrow(const Words* __restrict__ table, int row) {
        constexpr unsigned ODD_BYTES = 0x4341;
        Words weights = table[row * columns() + column()];
        for (int word = 0; word < 4; word++) {
            mixed[word] += weights.at[word];
            odd[word] += __byte_perm(weights.at[word], 0, ODD_BYTES);
        }
    }

    // The clipped sum of a neuron, after so many `narrow_rows` were added.
    __device__ int clipped(int neuron, int narrow_rows) const {
        int word = neuron / 4;
        unsigned narrow_pair = neuron % 2 ? odd[word] : mixed[word] - (odd[word] << 8);
        unsigned sum = (wide[neuron / 2] >> neuron % 2 * 16) + (narrow_pair >> neuron / 2 % 2 * 16);
        return max(0, min(HIDDEN_ONE, int(short(sum - NARROW_OFFSET * narrow_rows))));
    }
};

// A board's products begin its row of `activations`, which has `row_length` bytes. The `rounding` is added to
// a product before its shift. The backward pass needs `clipped_sums`, which may otherwise be null.
KERNEL transform_features(Count threads, const Words* __restrict__ wide, const Words* __restrict__ narrow,
                          const Features* __restrict__ lists, Count rounding, Count row_length,
                          Vector<signed char, PAIRS_PER_THREAD>* activations, Vector<unsigned char>* clipped_sums) {
    THREAD(thread, threads);
    Count perspective = thread / TEAM;
    const Features& features = lists[perspective];
    int wide_fours = (features.wide_count + 3) / 4;
    int narrow_fours = (features.narrow_count + 3) / 4;

    Accumulator sums;
    for (int four = 0; four < wide_fours; four++) {
        FourRows rows = features.wide[four];
#pragma unroll
        for (int at = 0; at < 4; at++) sums.add_wide(wide, rows.at[at]);
    }
#pragma unroll 2
    for (int four = 0; four < narrow_fours; four++) {
        FourRows rows = features.narrow[four];
#pragma unroll
        for (int at = 0; at < 4; at++) sums.add_narrow(narrow, rows.at[at]);
    }

    Vector<signed char, PAIRS_PER_THREAD> products;
    Vector<unsigned char> clipped;
#pragma unroll
    for (int pair = 0; pair < PAIRS_PER_THREAD; pair++) {
        int first = sums.clipped(2 * pair, 4 * narrow_fours);
        int second = sums.clipped(2 * pair + 1, 4 * narrow_fours);
        products.at[pair] = (first * second + int(rounding)) >> PRODUCT_SHIFT;
        clipped.at[2 * pair] = first;
        clipped.at[2 * pair + 1] = second;
    }
    Count row_start = perspective / 2 * (row_length / PAIRS_PER_THREAD);
    activations[row_start + perspective % 2 * columns() + column()] = products;
    if (clipped_sums) clipped_sums[perspective * columns() + column()] = clipped;
}
