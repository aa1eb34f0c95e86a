// Stands in for CUDA's header of 16-bit floats.
#pragma once

#include <bit>

struct __half2 {
    _Float16 low;
    _Float16 high;
};

inline __half2 __hadd2(__half2 a, __half2 b) { return {_Float16(a.low + b.low), _Float16(a.high + b.high)}; }
inline float __low2float(__half2 pair) { return pair.low; }
inline float __high2float(__half2 pair) { return pair.high; }
inline _Float16 __float2half(float value) { return _Float16(value); }
inline unsigned short __half_as_ushort(_Float16 value) { return std::bit_cast<unsigned short>(value); }
