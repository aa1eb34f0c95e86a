// Adding up the rows of a first layer, ours or the teacher's.
//
// Eight threads share a cache line of each row. The grid's second axis says which line, so the GPU
// works on one slice of the neurons at a time, whose weights stay in its caches.
#pragma once

#include "launch.cuh"

constexpr int TEAM = 8;

// What one thread loads at once.
template <typename T, int COUNT = 16 / sizeof(T)>
struct alignas(COUNT * sizeof(T)) Vector {
    T at[COUNT];
};
typedef Vector<short> Shorts;

typedef unsigned short Bfloat;
__device__ inline Bfloat to_bfloat(int small) { return __float_as_uint(small) >> 16; }
__device__ inline float from_bfloat(Bfloat bits) { return __uint_as_float(unsigned(bits) << 16); }

// A thread's place in a row, and the length of a row, in vectors.
__device__ inline int column() { return blockIdx.y * TEAM + threadIdx.x % TEAM; }
__device__ inline int columns() { return gridDim.y * TEAM; }

// Lists are padded with the input `none`, whose row is zero. The biases are the row after it.
__device__ inline Shorts sum_rows(const Vector<unsigned>* __restrict__ rows, const Shorts* __restrict__ list, int slots, int none) {
    union {
        Vector<unsigned> pairs;
        Shorts sums;
    } total = {rows[(none + 1) * columns() + column()]};
    for (int part = 0; part < slots / 8; part++) {
        Shorts inputs = list[part];
        if (inputs.at[0] == none) break;
#pragma unroll
        for (int input : inputs.at) {
            Vector<unsigned> row = rows[input * columns() + column()];
            for (int pair = 0; pair < 4; pair++) total.pairs.at[pair] = __vadd2(total.pairs.at[pair], row.at[pair]);
        }
    }
    return total.sums;
}
