// The head is all that follows the matrix product of the second layer, as in the engine's layers.rs.
// Each matrix has the output buckets side by side, and its biases as the row after its inputs.
#pragma once

#include "board.cuh"
#include "shape.cuh"
#include "vectors.cuh"

// The third layer reads the second's ReLUs, and then its squares.
constexpr int THIRD_INPUTS = 2 * SECOND;
// The output reads the second layer's sums, and then the third's ReLUs.
constexpr int OUTPUT_INPUTS = SECOND + THIRD;

// The forward pass of one sample.
struct Head {
    int bucket;
    float second_sums[SECOND];
    float third_sums[THIRD] = {};

    // The `totals` are those of the sample, for every bucket.
    __device__ Head(const Board& board, const int* totals, const float* scales, const float* biases,
                    const float* third_weights) {
        bucket = (count(board.occupied()) - 2) / 4;
#pragma unroll
        for (int neuron = 0; neuron < SECOND; neuron += 4) {
            int first = bucket * SECOND + neuron;
            Vector<int, 4> four = *(const Vector<int, 4>*)(totals + first);
            for (int at = 0; at < 4; at++) {
                second_sums[neuron + at] = four.at[at] * scales[first + at] + biases[first + at];
            }
        }
#pragma unroll
        for (int input = 0; input <= THIRD_INPUTS; input++) {
            float value = third_input(input);
#pragma unroll
            for (int quad = 0; quad < THIRD / 4; quad++) {
                Floats weights = third_row(third_weights, input)[quad];
                for (int at = 0; at < 4; at++) third_sums[4 * quad + at] += value * weights.at[at];
            }
        }
    }

    __device__ const Floats* third_row(const float* weights, int input) const {
        return (const Floats*)(weights + (input * OUTPUT_BUCKETS + bucket) * THIRD);
    }

    __device__ float output_weight(const float* weights, int input) const {
        return weights[input * OUTPUT_BUCKETS + bucket];
    }

    // After the real inputs of either layer come a 1 for the biases, and zeros.
    __device__ float third_input(int input) const {
        if (input < SECOND) return max(0.f, second_sums[input]);
        if (input < THIRD_INPUTS) return min(1.f, second_sums[input - SECOND] * second_sums[input - SECOND]);
        return input == THIRD_INPUTS;
    }

    __device__ float output_input(int input) const {
        if (input < SECOND) return second_sums[input];
        if (input < OUTPUT_INPUTS) return max(0.f, third_sums[input - SECOND]);
        return input == OUTPUT_INPUTS;
    }
};
