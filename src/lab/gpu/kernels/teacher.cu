// The arithmetic of Stockfish 17.1's network, as in lab/stockfish, but for its first dense layer.
#include "board.cuh"
#include "rows.cuh"

constexpr int TEACHER_SLOTS = 32, TEACHER_BUCKETS = 8, TEACHER_INPUTS = 32 * 11 * 64;

__device__ inline int teacher_bucket(const Board& board) { return (count(board.occupied()) - 1) / 4; }

KERNEL list_teacher_inputs(Count threads, const Board* boards, const int* material_weights, short* lists, int* material) {
    THREAD(view, threads);
    Board board = view % 2 ? boards[view / 2].turned() : boards[view / 2];
    int king = square_of(board.pieces(US, KING)), mirror = king % 8 < 4 ? 7 : 0, listed = 0, sum = 0;
    int first = ((7 - king / 8) * 4 + 7 - (king % 8 ^ mirror)) * 11 * 64;
    FOR_EACH(at, board.occupied()) {
        int plane = min(10, 2 * board.kind_at(at) + !(at & board.sides[US]));
        int input = first + plane * 64 + (square_of(at) ^ mirror);
        lists[view * TEACHER_SLOTS + listed++] = input;
        sum += material_weights[input * TEACHER_BUCKETS + teacher_bucket(board)];
    }
    material[view] = sum;
}

// In the `rows`, the two factors of each product are neighbours.
KERNEL multiply_pairs(Count threads, const Vector<unsigned>* rows, const Shorts* lists, Vector<char, 4>* products) {
    THREAD(thread, threads);
    Count view = thread / TEAM;
    Shorts sums = sum_rows(rows, lists + view * (TEACHER_SLOTS / 8), TEACHER_SLOTS, TEACHER_INPUTS);
    auto clipped = [&](int lane) { return max(0, min(127, int(sums.at[lane]))); };
    Vector<char, 4> own;
    for (int pair = 0; pair < 4; pair++) own.at[pair] = clipped(2 * pair) * clipped(2 * pair + 1) >> 7;
    products[view * columns() + column()] = own;
}

struct LayerStack {
    int first_biases[16], second_biases[32], second[32][32], third_bias, third[32];
};

__device__ inline int to_centipawns(const Board& board, Count material, Count positional) {
    auto total = [&](int pawn, int knight, int bishop, int rook, int queen) {
        return pawn * count(board.kinds[PAWN]) + knight * count(board.kinds[KNIGHT]) +
               bishop * count(board.kinds[BISHOP]) + rook * count(board.kinds[ROOK]) + queen * count(board.kinds[QUEEN]);
    };
    Count value = (125 * material + 131 * positional) / 128;
    value -= value * llabs(material - positional) / 18000;
    value = value * (77777 + total(535, 781, 825, 1276, 2538)) / 77777;
    double phase = max(17, min(78, total(1, 3, 3, 5, 9))) / 58.0;
    return round(100.0 * value / (((-13.50030198 * phase + 40.92780883) * phase - 36.82753545) * phase + 386.83004070));
}

// `totals` has the first layer's of every bucket.
KERNEL finish_scores(Count threads, const Board* boards, const int* totals, const int* material, const LayerStack* stacks, int* scores) {
    THREAD(number, threads);
    Board board = boards[number];
    const LayerStack& stack = stacks[teacher_bucket(board)];
    auto first = [&](int neuron) -> Count {
        return totals[(number * TEACHER_BUCKETS + teacher_bucket(board)) * 16 + neuron] + stack.first_biases[neuron];
    };
    auto clipped = [](int sum) { return max(0, min(127, sum >> 6)); };
    int hidden[30];
    for (int neuron = 0; neuron < 15; neuron++) {
        hidden[neuron] = min(127ll, first(neuron) * first(neuron) >> 19);
        hidden[15 + neuron] = clipped(first(neuron));
    }
    Count output = stack.third_bias + first(15) * 9600 / 8128;
    for (int neuron = 0; neuron < 32; neuron++) {
        int sum = stack.second_biases[neuron];
        for (int at = 0; at < 30; at++) sum += stack.second[neuron][at] * hidden[at];
        output += stack.third[neuron] * clipped(sum);
    }
    scores[number] = to_centipawns(board, (material[2 * number] - material[2 * number + 1]) / 2 / 16, output / 16);
}
