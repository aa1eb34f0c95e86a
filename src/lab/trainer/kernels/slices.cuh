// How threads share a row of the feature transformer. A team of threads takes a slice of its neurons.
// The grid's second axis says which slice, so the GPU works on one at a time, whose weights stay in its caches.
#pragma once

constexpr int TEAM = 8;
constexpr int NEURONS_PER_THREAD = 16;
constexpr int PAIRS_PER_THREAD = NEURONS_PER_THREAD / 2;
constexpr int SLICE = TEAM * NEURONS_PER_THREAD;

// A column is one thread's neurons.
__device__ inline int column() { return blockIdx.y * TEAM + threadIdx.x % TEAM; }
__device__ inline int columns() { return gridDim.y * TEAM; }
