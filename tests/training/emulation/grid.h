// Runs a grid's threads one after another. That works because no thread of our kernels waits for another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "launch.cuh"

struct Axes {
    unsigned x;
    unsigned y;
};

inline Axes gridDim;
inline Axes blockIdx;
inline Axes threadIdx;
constexpr Axes blockDim = {BLOCK_THREADS, 1};

template <typename... Parameters, size_t... PLACES>
void call(void (*kernel)(Parameters...), const int64_t* arguments, std::index_sequence<PLACES...>) {
    kernel(Parameters(arguments[PLACES])...);
}

// Returns false if the kernel takes another number of arguments, which a GPU would not notice.
template <typename... Parameters>
bool run_grid(void (*kernel)(Parameters...), Axes grid, const int64_t* arguments, size_t argument_count) {
    static_assert(((sizeof(Parameters) == sizeof(int64_t)) && ...), "every argument is passed in 64 bits");
    if (argument_count != sizeof...(Parameters)) return false;
    gridDim = grid;
    for (blockIdx.y = 0; blockIdx.y < grid.y; blockIdx.y++) {
        for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++) {
            for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) {
                call(kernel, arguments, std::index_sequence_for<Parameters...>());
            }
        }
    }
    return true;
}

#define EMULATE(kernel)                                                                                        \
    extern "C" int emulate_##kernel(unsigned blocks, unsigned slices, const int64_t* arguments, int count) { \
        return run_grid(kernel, {blocks, slices}, arguments, count);                                           \
    }
