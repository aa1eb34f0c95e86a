// The optimiser of the feature transformer's rows. A row's weights are its own plus its parent's.
// Each thread takes a quad, which is four neighbouring neurons of one row.
#include "launch.cuh"
#include "shape.cuh"
#include "slices.cuh"
#include "vectors.cuh"

// A narrow row's weights and a wide row's own ones are exported in 8 bits.
constexpr float BYTE_LIMIT = 126.f / HIDDEN_ONE;
constexpr float EPSILON = 1e-8f;

// These lie in the GPU's memory, since a captured CUDA graph cannot change a kernel's arguments.
struct Hyperparameters {
    float learning_rate;
    float weight_decay;
    float beta1;
    float beta2;
    float rare_uses;
};

// A parent's children are those from its entry in `starts` to the next one.
KERNEL sum_parent_gradients(Count threads, Count quads, const int* starts, const int* children, const int* uses,
                            const Floats* gradient, Floats* parent_gradient) {
    THREAD(thread, threads);
    int parent = unsigned(thread) / int(quads);
    int quad = unsigned(thread) % int(quads);
    Floats total = {};
    for (int child = starts[parent]; child < starts[parent + 1]; child++) {
        if (!uses[children[child]]) continue;
        Floats part = gradient[children[child] * quads + quad];
        for (int at = 0; at < 4; at++) total.at[at] += part.at[at];
    }
    parent_gradient[thread] = total;
}

// Updates Adam's moments, and returns its direction. A rare row takes shorter steps, and so stays near its parent.
__device__ inline Floats adam_direction(const Hyperparameters& settings, int uses, int updates, Floats gradient,
                                        Vector<Bfloat, 4>& means, Floats& variances) {
    // The first updates take the plain mean of the squares, so the variances need no correction for their start.
    float variance_rate = max(1 - settings.beta2, 1.f / updates);
    float rarity_damping = sqrtf(uses / (uses + settings.rare_uses));
    Floats direction;
    for (int at = 0; at < 4; at++) {
        float mean = from_bfloat(means.at[at]) * settings.beta1 + gradient.at[at] * (1 - settings.beta1);
        means.at[at] = to_bfloat(mean);
        variances.at[at] += (gradient.at[at] * gradient.at[at] - variances.at[at]) * variance_rate;
        direction.at[at] = rarity_damping * mean * rsqrtf(variances.at[at] + EPSILON);
    }
    return direction;
}

// Where a quad lies in the wide table, whose slices hold the first half of each column and then the second halves.
__device__ inline Count interleaved(Count quad) {
    constexpr int PER_SLICE = SLICE / 4;
    constexpr int PER_COLUMN = NEURONS_PER_THREAD / 4;
    constexpr int PER_HALF = PER_COLUMN / 2;
    int within = unsigned(quad) % PER_SLICE;
    int half = within % PER_COLUMN / PER_HALF;
    return quad - within + (half * TEAM + within / PER_COLUMN) * PER_HALF + within % PER_HALF;
}

// A step of AdamW, in which the rows that the batch did not use only decay. It clears the gradient, and rounds
// the weights into the tables of the forward pass, just as the engine will have them.
KERNEL update_rows(Count threads, Count quads, const Hyperparameters* settings, const int* uses, const int* updates,
                   const int* parent_of, Floats* gradient, Vector<Bfloat, 4>* means, Floats* variances,
                   const Floats* parent_weights, Floats* own_weights, Vector<short, 4>* wide,
                   Vector<unsigned char, 4>* narrow) {
    THREAD(thread, threads);
    int row = unsigned(thread) / int(quads);
    int quad = unsigned(thread) % int(quads);
    if (parent_of[row] < 0) return;
    Floats own = own_weights[thread];
    Floats parent = parent_weights[parent_of[row] * quads + quad];

    Floats direction = {};
    if (uses[row]) {
        Vector<Bfloat, 4> mean = means[thread];
        Floats variance = variances[thread];
        direction = adam_direction(*settings, uses[row], updates[row], gradient[thread], mean, variance);
        gradient[thread] = {};
        means[thread] = mean;
        variances[thread] = variance;
    }

    Vector<short, 4> rounded;
    Vector<unsigned char, 4> offset;
    for (int at = 0; at < 4; at++) {
        float moved = own.at[at] - settings->learning_rate * (direction.at[at] + settings->weight_decay * own.at[at]);
        // In a narrow row, it is the sum with the parent that must fit into a byte.
        float shared = row < WIDE_ROWS ? 0 : parent.at[at];
        own.at[at] = max(-BYTE_LIMIT - shared, min(BYTE_LIMIT - shared, moved));
        rounded.at[at] = __float2int_rn((own.at[at] + parent.at[at]) * HIDDEN_ONE);
        offset.at[at] = rounded.at[at] + NARROW_OFFSET;
    }
    own_weights[thread] = own;
    if (row < WIDE_ROWS) {
        wide[interleaved(thread)] = rounded;
    } else {
        narrow[thread - WIDE_ROWS * quads] = offset;
    }
}
