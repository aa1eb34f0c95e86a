// Random numbers for one thread, by SplitMix64.
#pragma once

struct Rng {
    unsigned long long state;

    __device__ unsigned below(unsigned limit) {
        state += 0x9E3779B97F4A7C15;
        unsigned long long bits = (state ^ state >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return (bits >> 32) * limit >> 32;
    }

    __device__ bool one_in(unsigned chances) { return below(chances) == 0; }
};
