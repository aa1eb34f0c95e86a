// The teacher's arithmetic after the matrix product of its second layer.
//
// Its second and third layers have 32 neurons each, which are passed on both squared and clipped. All of them
// reach the output, as do two plain sums of the second layer, and a linear term for material.
#include "board.cuh"
#include "features.cuh"

namespace teacher {

constexpr int BUCKETS = 8;
constexpr int NEURONS = 32;
// The third layer's inputs are the second's squares and then its clipped sums, four to a word.
constexpr int INPUT_WORDS = 2 * NEURONS / 4;
// The bits of fraction in a layer's sums.
constexpr int SECOND_SHIFT = 7;
constexpr int THIRD_SHIFT = 6;
// The sums of these two neurons of the second layer are added to the output, and subtracted from it.
constexpr int ADDED_NEURON = 30;
constexpr int SUBTRACTED_NEURON = 31;
// An output of `OUTPUT_ONE` is worth `SCALED_ONE`, and that is `VALUE_DIVISOR` times the value.
constexpr int OUTPUT_ONE = 16384;
constexpr int SCALED_ONE = 9600;
constexpr int VALUE_DIVISOR = 16;

// The layers of one bucket, as teacher.py lays them out.
struct Layers {
    int second_biases[NEURONS];
    int third_biases[NEURONS];
    int third_weights[NEURONS][INPUT_WORDS];
    int output_bias;
    // By layer, and then for the squares and for the clipped sums.
    int output_weights[2][2][NEURONS];
};

__device__ inline int squared(Count sum, int shift) {
    constexpr int ACTIVATION_BITS = 7;
    return min(Count(ACTIVATION_ONE), sum * sum >> (2 * shift + ACTIVATION_BITS));
}

__device__ inline int clipped(int sum, int shift) { return max(0, min(ACTIVATION_ONE, sum >> shift)); }

// The `totals` are the second layer's sums, without its biases.
__device__ inline int output(const Layers& layers, const int* totals) {
    int output = layers.output_bias;
    int inputs[INPUT_WORDS] = {};
#pragma unroll
    for (int neuron = 0; neuron < NEURONS; neuron++) {
        int sum = totals[neuron] + layers.second_biases[neuron];
        inputs[neuron / 4] |= squared(sum, SECOND_SHIFT) << neuron % 4 * 8;
        inputs[(NEURONS + neuron) / 4] |= clipped(sum, SECOND_SHIFT) << neuron % 4 * 8;
        output += layers.output_weights[0][0][neuron] * squared(sum, SECOND_SHIFT);
        output += layers.output_weights[0][1][neuron] * clipped(sum, SECOND_SHIFT);
        if (neuron == ADDED_NEURON) output += sum;
        if (neuron == SUBTRACTED_NEURON) output -= sum;
    }
    for (int neuron = 0; neuron < NEURONS; neuron++) {
        int sum = layers.third_biases[neuron];
#pragma unroll
        for (int word = 0; word < INPUT_WORDS; word++) {
            sum = __dp4a(inputs[word], layers.third_weights[neuron][word], sum);
        }
        output += layers.output_weights[1][0][neuron] * squared(sum, THIRD_SHIFT);
        output += layers.output_weights[1][1][neuron] * clipped(sum, THIRD_SHIFT);
    }
    return output;
}

__device__ inline int linear_term(const Features& features, const int* __restrict__ weights) {
    int total = 0;
    for (int slot = 0; slot < features.count(); slot++) total += weights[features.row(slot)];
    return total;
}

__device__ inline int material(const Board& board, int pawn, int knight, int bishop, int rook, int queen) {
    int minors = knight * count(board.kinds[KNIGHT]) + bishop * count(board.kinds[BISHOP]);
    int majors = rook * count(board.kinds[ROOK]) + queen * count(board.kinds[QUEEN]);
    return pawn * count(board.kinds[PAWN]) + minors + majors;
}

// Stockfish's search scales a value up with the material. The numbers here and below are Stockfish's.
__device__ inline float search_scale(const Board& board) {
    constexpr float DOUBLING_MATERIAL = 77871;
    return 1 + material(board, 534, 781, 825, 1276, 2538) / DOUBLING_MATERIAL;
}

// The value that Stockfish shows as +1.00, which is a cubic in the material.
__device__ inline float pawn_value(const Board& board) {
    constexpr int LEAST_MATERIAL = 17;
    constexpr int MOST_MATERIAL = 78;
    constexpr float USUAL_MATERIAL = 58;
    float phase = max(LEAST_MATERIAL, min(MOST_MATERIAL, material(board, 1, 3, 3, 5, 9))) / USUAL_MATERIAL;
    return ((-72.32566f * phase + 185.93832f) * phase - 144.58862f) * phase + 416.4495f;
}

}  // namespace teacher

// The `totals` are the second layer's for every bucket, and the `centipawns` are for the side to move.
KERNEL finish_teacher_scores(Count threads, const Board* boards, const Features* lists, const int* totals,
                             const int* __restrict__ linear_weights, const teacher::Layers* __restrict__ layers,
                             int* centipawns) {
    using namespace teacher;
    THREAD(number, threads);
    Board board = boards[number];
    int bucket = (count(board.occupied()) - 1) / 4;
    const int* weights = linear_weights + bucket * ROWS;
    int linear = (linear_term(lists[2 * number], weights) - linear_term(lists[2 * number + 1], weights)) / 2;
    const int* own_totals = totals + (number * BUCKETS + bucket) * NEURONS;
    int positional = Count(output(layers[bucket], own_totals)) * SCALED_ONE / OUTPUT_ONE;
    int value = linear / VALUE_DIVISOR + positional / VALUE_DIVISOR;
    centipawns[number] = __float2int_rn(100 * (value * search_scale(board)) / pawn_value(board));
}
