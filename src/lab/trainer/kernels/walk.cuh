// What a walker knows of its detour, besides its board.
#pragma once

struct Walk {
    // The teacher's centipawns for the side to move.
    int score;
    // The tries that have failed on this board, or `AT_ROOT`.
    int failures;
};

// The walker stands on a position from a game, which has no score yet. pool.py has the same number.
constexpr int AT_ROOT = -1;
