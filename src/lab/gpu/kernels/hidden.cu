// The forward and backward pass of our hidden layer.
#include "rows.cuh"

// Also leaves each activation's slope by its sum.
KERNEL activate_hidden(Count threads, const Vector<unsigned>* rows, const Shorts* lists, Count slots, Count none,
                       Count row_length, Vector<Bfloat>* inputs, Vector<unsigned char, 8>* steepness) {
    THREAD(thread, threads);
    Count view = thread / TEAM;
    Shorts sums = sum_rows(rows, lists + view * (slots / 8), slots, none);
    Vector<Bfloat> squares;
    Vector<unsigned char, 8> slopes;
    for (int lane = 0; lane < 8; lane++) {
        int clipped = max(0, min(255, int(sums.at[lane])));
        squares.at[lane] = to_bfloat(clipped * clipped + 256 >> 9);
        slopes.at[lane] = clipped < 255 ? clipped : 0;
    }
    inputs[view / 2 * (row_length / 8) + view % 2 * columns() + column()] = squares;
    steepness[view * columns() + column()] = slopes;
}

// The `inputs` of all views are sorted, and `users` says whose each was. A team takes a `run` of
// them, and adds to the gradient only when the input changes.
KERNEL sum_slopes(Count threads, Count run, const Shorts* __restrict__ inputs, const Vector<int, 8>* __restrict__ users,
                  Count none, const Vector<Bfloat>* __restrict__ slopes, float* gradient) {
    THREAD(thread, threads);
    Count first = thread / TEAM * (run / 8);
    int current = inputs[first].at[0];
    float sums[8] = {};
    auto flush = [&] {
        for (int lane = 0; lane < 8; lane++) {
            if (current != none) atomicAdd(gradient + (current * columns() + column()) * 8 + lane, sums[lane]);
            sums[lane] = 0;
        }
    };
    for (Count part = first; part < first + run / 8 && current != none; part++) {
        Shorts eight = inputs[part];
        Vector<int, 8> views = users[part];
        Vector<Bfloat> rows[8];
#pragma unroll
        for (int at = 0; at < 8; at++) rows[at] = slopes[views.at[at] * columns() + column()];
#pragma unroll
        for (int at = 0; at < 8; at++) {
            if (eight.at[at] != current) flush();
            current = eight.at[at];
            for (int lane = 0; lane < 8; lane++) sums[lane] += from_bfloat(rows[at].at[lane]);
        }
    }
    flush();
}
