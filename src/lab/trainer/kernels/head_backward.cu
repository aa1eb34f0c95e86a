// The head's backward pass, for the `chosen` samples of a batch. It leaves the inputs of each dense layer and the
// gradients of its sums, in bfloat16. The gradient of the layer's weights is the matrix product of the two.
#include "head.cuh"

// Stores `value(0)` to `value(COUNT - 1)`, eight at a time.
template <int COUNT, typename Value>
__device__ inline void store_bfloats(Bfloat* place, Value value) {
#pragma unroll
    for (int first = 0; first < COUNT; first += 8) {
        Vector<Bfloat, 8> eight;
#pragma unroll
        for (int at = 0; at < 8; at++) eight.at[at] = to_bfloat(value(first + at));
        *(Vector<Bfloat, 8>*)(place + first) = eight;
    }
}

// A sample writes gradients only for its own bucket, so those arrays must be zero before.
KERNEL backpropagate_head(Count threads, const Count* chosen, const float* loss_gradients, const Board* boards,
                          const int* totals, const float* scales, const float* biases, const float* third_weights,
                          const float* output_weights, Bfloat* second_gradients, Bfloat* third_inputs,
                          Bfloat* third_gradients, Bfloat* output_inputs, Bfloat* output_gradients) {
    THREAD(number, threads);
    Count sample = chosen[number];
    Head head(boards[sample], totals + sample * OUTPUT_BUCKETS * SECOND, scales, biases, third_weights);
    Count place = number * OUTPUT_BUCKETS + head.bucket;

    constexpr int THIRD_ROW = THIRD_INPUTS + PADDING;
    constexpr int OUTPUT_ROW = OUTPUT_INPUTS + PADDING;
    store_bfloats<THIRD_ROW>(third_inputs + number * THIRD_ROW, [&](int input) { return head.third_input(input); });
    store_bfloats<OUTPUT_ROW>(output_inputs + number * OUTPUT_ROW, [&](int input) { return head.output_input(input); });

    float output_gradient = loss_gradients[number];
    output_gradients[place] = to_bfloat(output_gradient);
    auto through_output = [&](int input) { return output_gradient * head.output_weight(output_weights, input); };

    float third_gradient[THIRD];
#pragma unroll
    for (int neuron = 0; neuron < THIRD; neuron++) {
        third_gradient[neuron] = head.third_sums[neuron] > 0 ? through_output(SECOND + neuron) : 0;
    }
    store_bfloats<THIRD>(third_gradients + place * THIRD, [&](int neuron) { return third_gradient[neuron]; });
    auto through_third = [&](int input) {
        float total = 0;
#pragma unroll
        for (int quad = 0; quad < THIRD / 4; quad++) {
            Floats weights = head.third_row(third_weights, input)[quad];
            for (int at = 0; at < 4; at++) total += third_gradient[4 * quad + at] * weights.at[at];
        }
        return total;
    };

    store_bfloats<SECOND>(second_gradients + place * SECOND, [&](int neuron) {
        float sum = head.second_sums[neuron];
        float through_relu = (sum > 0) * through_third(neuron);
        float through_square = (sum * sum < 1) * 2 * sum * through_third(SECOND + neuron);
        return through_output(neuron) + through_relu + through_square;
    });
}

// The second layer's inputs, eight on each thread. They still run from 0 to `ACTIVATION_ONE`.
KERNEL gather_activations(Count threads, Count parts, const Count* chosen, const Vector<signed char, 8>* activations,
                          Bfloat* second_inputs) {
    THREAD(thread, threads);
    Count sample = chosen[unsigned(thread) / int(parts)];
    Vector<signed char, 8> eight = activations[sample * parts + unsigned(thread) % int(parts)];
    store_bfloats<8>(second_inputs + 8 * thread, [&](int at) { return float(eight.at[at]); });
}
