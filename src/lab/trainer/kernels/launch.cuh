// How a kernel is declared. It takes the number of its threads first, and every argument has 64 bits.
// No thread waits for another, so the tests can run the threads on a CPU one after another.
#pragma once

using Count = long long;

// device.py launches blocks of this size.
constexpr int BLOCK_THREADS = 256;

#define KERNEL extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)

// Names the thread's number, and leaves the kernel if the grid has more threads than it needs.
#define THREAD(name, threads)                           \
    Count name = blockIdx.x * blockDim.x + threadIdx.x; \
    if (name >= threads) return
