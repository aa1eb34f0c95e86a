// Stands in for the keywords and functions of CUDA that the kernels use.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>

using std::abs;
using std::max;
using std::min;

#define __device__
#define __global__
#define __launch_bounds__(threads)

struct float4 {
    float x, y, z, w;
};

inline int __popcll(uint64_t bits) { return std::popcount(bits); }
inline int __ffsll(uint64_t bits) { return __builtin_ffsll(bits); }
inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline int __float2int_rn(float value) { return lrintf(value); }
inline float rsqrtf(float value) { return 1 / sqrtf(value); }

// Reverses the bytes, and then swaps ever smaller halves within them.
inline uint64_t __brevll(uint64_t bits) {
    auto swap = [&](int shift, uint64_t low) { bits = ((bits >> shift) & low) | (bits & low) << shift; };
    bits = __builtin_bswap64(bits);
    swap(4, 0x0F0F0F0F0F0F0F0F);
    swap(2, 0x3333333333333333);
    swap(1, 0x5555555555555555);
    return bits;
}

// Adds the two halves apart.
inline unsigned __vadd2(unsigned a, unsigned b) { return ((a + b) & 0xFFFF) | ((a >> 16) + (b >> 16)) << 16; }

// Each nibble of the `selector` picks one of the eight bytes.
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    uint64_t bytes = low | uint64_t(high) << 32;
    unsigned result = 0;
    for (int at = 0; at < 4; at++) {
        int picked = (selector >> 4 * at) & 7;
        result |= unsigned(uint8_t(bytes >> 8 * picked)) << 8 * at;
    }
    return result;
}

// Adds the dot product of four signed bytes.
inline int __dp4a(int a, int b, int total) {
    for (int at = 0; at < 4; at++) total += int8_t(a >> 8 * at) * int8_t(b >> 8 * at);
    return total;
}

template <typename T>
T atomicAdd(T* place, T value) {
    T old = *place;
    *place += value;
    return old;
}

inline void atomicAdd(float4* place, float4 value) {
    *place = {place->x + value.x, place->y + value.y, place->z + value.z, place->w + value.w};
}
