// Runs the GPU trainer's kernels for detours and inputs on the CPU, one thread at a time.
// It reads each board as eight numbers, and prints one that a step led to, its tallies and its inputs.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iostream>
#include <vector>

#define __device__
#define __global__
#define __launch_bounds__(threads)
#define __popcll __builtin_popcountll
#define __ffsll __builtin_ffsll
using std::min;
struct {
    unsigned x, y;
} blockIdx, blockDim, gridDim, threadIdx;

unsigned long long __brevll(unsigned long long set) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; bit++) reversed |= (set >> bit & 1) << (63 - bit);
    return reversed;
}
unsigned __float_as_uint(float number) { return std::bit_cast<unsigned>(number); }
float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
unsigned __vadd2(unsigned, unsigned);
unsigned long long atomicAdd(unsigned long long* sum, unsigned long long term) { return (*sum += term) - term; }

#include "detours.cu"
#include "inputs.cu"

int main() {
    constexpr int SLOTS = 300;
    Board start, board;
    for (Count seed = 0, bucket;; seed++) {
        for (Bitboard& set : start.kinds) std::cin >> set;
        if (!(std::cin >> start.sides[US] >> start.sides[THEM])) return 0;
        int sign;
        threadIdx.x = 0;
        make_candidates(1, 1, &start, &seed, &board, &sign);
        if (!sign) continue;
        std::vector<short> lists(2 * SLOTS, -1);
        Bfloat tallies[2 * TALLIES_PER_SIDE];
        for (; threadIdx.x < 2; threadIdx.x++) decode_views(2, &board, SLOTS, lists.data(), 0, tallies, &bucket);
        for (Bitboard set : board.kinds) std::cout << set << ' ';
        std::cout << board.sides[US] << ' ' << bucket;
        for (Bfloat tally : tallies) std::cout << ' ' << from_bfloat(tally);
        std::erase(lists, -1);
        for (short input : lists) std::cout << ' ' << input;
        std::cout << '\n';
    }
}
