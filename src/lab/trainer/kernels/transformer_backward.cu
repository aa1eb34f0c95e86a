// The feature transformer's backward pass, for the `chosen` samples of a batch.
//
// A row's gradient is the sum of the gradients of the perspectives that use it. The uses are first sorted by row,
// so that most of this adding is done in registers.
#include <cuda_fp16.h>

#include "features.cuh"
#include "launch.cuh"
#include "slices.cuh"

// The uses of a row fill whole groups of this size. transformer.py has both numbers too.
constexpr int GROUP = 8;
// So many threads share the features of a perspective while they are sorted.
constexpr int SORT_THREADS = 16;
// A whole group of gradients of this size still sums to a finite 16-bit float.
constexpr float MAX_GRADIENT = 4096;

// An 8-bit float (E5M2) is the high byte of a 16-bit one.
using Float8 = unsigned char;

__device__ inline Float8 to_float8(float value) {
    constexpr int HALF_STEP = 0x80;
    return (__half_as_ushort(__float2half(value)) + HALF_STEP) >> 8;
}

// One of the eight pairs in a vector of 8-bit floats.
__device__ inline __half2 widen_pair(const Words& floats, int pair) {
    constexpr unsigned LOW_PAIR = 0x1404;
    constexpr unsigned HIGH_PAIR = 0x3424;
    unsigned bits = __byte_perm(floats.at[pair / 2], 0, pair % 2 ? HIGH_PAIR : LOW_PAIR);
    return *(__half2*)&bits;
}

// From the gradients of the products to those of the sums, for eight sums on each thread. The results are
// `HIDDEN_ONE` times too large, which suits the range of 8-bit floats and does not matter to the optimiser.
KERNEL backpropagate_products(Count threads, const Count* chosen, const Vector<unsigned char, 8>* clipped_sums,
                              Count width, Count row_length, const Vector<Bfloat, 4>* activation_gradients,
                              Vector<Float8, 8>* sum_gradients) {
    THREAD(thread, threads);
    int parts = 2 * width / 8;
    int sample = unsigned(thread) / parts;
    int part = unsigned(thread) % parts;
    Vector<unsigned char, 8> clipped = clipped_sums[chosen[sample] * parts + part];
    Vector<Bfloat, 4> product_gradients = activation_gradients[sample * (row_length / 4) + part];
    Vector<Float8, 8> gradients;
    for (int at = 0; at < 8; at++) {
        bool is_linear = clipped.at[at] > 0 && clipped.at[at] < HIDDEN_ONE;
        float gradient = from_bfloat(product_gradients.at[at / 2]) * clipped.at[at ^ 1];
        gradients.at[at] = to_float8(is_linear ? max(-MAX_GRADIENT, min(MAX_GRADIENT, gradient)) : 0);
    }
    sum_gradients[thread] = gradients;
}

// The features of a perspective, which is numbered among those of the chosen samples.
__device__ inline const Features& chosen_features(const Features* lists, const Count* chosen, Count perspective) {
    return lists[chosen[perspective / 2] * 2 + perspective % 2];
}

// The first pass of a counting sort.
KERNEL count_uses(Count threads, const Count* chosen, const Features* lists, int* uses) {
    THREAD(thread, threads);
    const Features& features = chosen_features(lists, chosen, thread / SORT_THREADS);
    for (int slot = thread % SORT_THREADS; slot < features.count(); slot += SORT_THREADS) {
        atomicAdd(uses + features.row(slot), 1);
    }
}

// The second pass. Each row's cursor starts at the row's first place in `users`, and uses past the `capacity` are lost.
KERNEL list_users(Count threads, const Count* chosen, const Features* lists, Count capacity, int* cursors, int* users,
                  int* group_rows) {
    THREAD(thread, threads);
    const Features& features = chosen_features(lists, chosen, thread / SORT_THREADS);
    for (int slot = thread % SORT_THREADS; slot < features.count(); slot += SORT_THREADS) {
        int row = features.row(slot);
        int place = atomicAdd(cursors + row, 1);
        if (place >= capacity) continue;
        users[place] = thread / SORT_THREADS;
        if (place % GROUP == 0) group_rows[place / GROUP] = row;
    }
}

// Adds the `sums` to this thread's column of a row, and clears them.
__device__ inline void flush(float (&sums)[NEURONS_PER_THREAD], int row, float4* gradient) {
    float4* place = gradient + (row * columns() + column()) * (NEURONS_PER_THREAD / 4);
#pragma unroll
    for (int at = 0; at < NEURONS_PER_THREAD; at += 4) {
        atomicAdd(place + at / 4, float4{sums[at], sums[at + 1], sums[at + 2], sums[at + 3]});
    }
#pragma unroll
    for (int at = 0; at < NEURONS_PER_THREAD; at++) sums[at] = 0;
}

// A team takes a `run` of groups, and writes to the gradient only when the row changes.
KERNEL sum_row_gradients(Count threads, Count run, const int* group_count, const int* __restrict__ group_rows,
                         const Vector<int, 4>* __restrict__ users, const Words* __restrict__ sum_gradients,
                         float4* gradient) {
    THREAD(thread, threads);
    int first = thread / TEAM * run;
    int end = min(first + int(run), *group_count);
    if (first >= end) return;
    int row = group_rows[first];
    float sums[NEURONS_PER_THREAD] = {};
    for (int group = first; group < end; group++) {
        // All of a group's loads are begun before any is needed, so that their waits overlap.
        Vector<int, 4> perspectives[GROUP / 4] = {users[2 * group], users[2 * group + 1]};
        Words parts[GROUP];
#pragma unroll
        for (int at = 0; at < GROUP; at++) {
            parts[at] = sum_gradients[perspectives[at / 4].at[at % 4] * columns() + column()];
        }
        if (group_rows[group] != row) {
            flush(sums, row, gradient);
            row = group_rows[group];
        }
#pragma unroll
        for (int pair = 0; pair < PAIRS_PER_THREAD; pair++) {
            __half2 total = widen_pair(parts[0], pair);
#pragma unroll
            for (int at = 1; at < GROUP; at++) total = __hadd2(total, widen_pair(parts[at], pair));
            sums[2 * pair] += __low2float(total);
            sums[2 * pair + 1] += __high2float(total);
        }
    }
    flush(sums, row, gradient);
}
