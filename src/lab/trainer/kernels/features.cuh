// The active features of one perspective, as rows of the wide table and of the narrow one.
#pragma once

#include "shape.cuh"
#include "vectors.cuh"

constexpr int WIDE_SLOTS = 32;
constexpr int NARROW_SLOTS = 156;

using FourRows = Vector<unsigned short, 4>;

// Each list is padded to a multiple of four with the row after its table's last, whose weights are zero.
struct alignas(8) Features {
    FourRows wide[WIDE_SLOTS / 4];
    FourRows narrow[NARROW_SLOTS / 4];
    int wide_count;
    int narrow_count;

    __device__ int count() const { return wide_count + narrow_count; }

    // Slots and rows both count through the wide table first, and then through the narrow one.
    __device__ int row(int slot) const {
        int rest = slot - wide_count;
        return rest < 0 ? wide[slot / 4].at[slot % 4] : WIDE_ROWS + narrow[rest / 4].at[rest % 4];
    }
};

static_assert(sizeof(Features) == 48 * 8, "features.py allots 48 words to a perspective");
