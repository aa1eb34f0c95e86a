// Loads and stores of several numbers at once, and bfloat16.
#pragma once

constexpr int VECTOR_BYTES = 16;

template <typename T, int COUNT = VECTOR_BYTES / sizeof(T)>
struct alignas(COUNT * sizeof(T)) Vector {
    T at[COUNT];
};
using Words = Vector<unsigned>;
using Floats = Vector<float>;

// The high half of a float.
using Bfloat = unsigned short;

__device__ inline Bfloat to_bfloat(float value) {
    constexpr unsigned HALF_STEP = 0x8000;
    return (__float_as_uint(value) + HALF_STEP) >> 16;
}

__device__ inline float from_bfloat(Bfloat bits) { return __uint_as_float(unsigned(bits) << 16); }
