// The network's outputs.
#include "head.cuh"

KERNEL run_head(Count threads, const Board* boards, const int* totals, const float* scales, const float* biases,
                const float* third_weights, const float* output_weights, float* outputs) {
    THREAD(sample, threads);
    Head head(boards[sample], totals + sample * OUTPUT_BUCKETS * SECOND, scales, biases, third_weights);
    float output = 0;
#pragma unroll
    for (int input = 0; input <= OUTPUT_INPUTS; input++) {
        output += head.output_input(input) * head.output_weight(output_weights, input);
    }
    outputs[sample] = output;
}
