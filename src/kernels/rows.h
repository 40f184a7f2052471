/* Passes over one row. */
#ifndef SAYSO_KERNELS_ROWS_H
#define SAYSO_KERNELS_ROWS_H

#include <math.h>

#include "kernels/vector.h"

static void add_and_normalize(float *row, const float *residual, const layer_norm *norm,
                              size_t width) {
    floats total = splat(0), squares = splat(0);
    for (size_t i = 0; i < width; i += LANES) {
        floats x = residual ? load(row + i) + load(residual + i) : load(row + i);
        store(row + i, x);
        total += x;
    }
    float mean = sum_of_lanes(total) / (float)width;
    for (size_t i = 0; i < width; i += LANES) {
        floats centred = load(row + i) - mean;
        squares = fused(centred, centred, squares);
    }
    float factor = 1 / sqrtf(sum_of_lanes(squares) / (float)width + norm->epsilon);
    const float *weight = norm->weight, *bias = norm->bias;
    for (size_t i = 0; i < width; i += LANES)
        store(row + i, fused((load(row + i) - mean) * factor, load(weight + i), load(bias + i)));
}

/* x * P(x) = max(x, 0) - |x| * P(-|x|) for the normal distribution P, within 1e-6. */
static void gelu(float *row, size_t width) {
    static const float log2_of_tail[] = {-0.000481669245F, 0.00714969085F, -0.0520117797F,
                                         -0.459759531F,    -1.15091578F,   -1.00001413F};
    for (size_t i = 0; i < width; i += LANES) {
        floats x = load(row + i), size = magnitude(x);
        floats tail = power_of_two(polynomial(size, log2_of_tail, 6));
        store(row + i, fused(-size, tail, larger(splat(0), x)));
    }
}

#define SIGN(lane, step) ((lane) & (step) ? -1.0F : 1.0F)

INLINE floats rotate_lanes(floats x) {
#define BUTTERFLY(step) x = fused(x, (floats){EACH_LANE(SIGN, step)}, SHUFFLE(x, x, PARTNER, step));
    EACH_STEP(BUTTERFLY)
    return x;
}

INLINE void rotate_vectors(floats *x, size_t count) {
    UNROLLED for (size_t stage = 0; stage < 4; stage++) {
        UNROLLED for (size_t i = 0; i < count; i++) {
            size_t partner = i | (size_t)1 << stage;
            if (partner != i && partner < count) {
                floats difference = x[i] - x[partner];
                x[i] += x[partner];
                x[partner] = difference;
            }
        }
    }
}

/* Joins rotated groups of WIDTH_MULTIPLE values, `groups` at a time. */
INLINE float rotate_groups(float *row, size_t width, size_t groups) {
    floats peak = splat(0);
    for (size_t block = 0; block < width; block += groups * WIDTH_MULTIPLE) {
        for (float *at = row + block; at < row + block + WIDTH_MULTIPLE; at += LANES) {
            floats x[16], local = splat(0);
            UNROLLED for (size_t g = 0; g < groups; g++) x[g] = load(at + g * WIDTH_MULTIPLE);
            rotate_vectors(x, groups);
            UNROLLED for (size_t g = 0; g < groups; g++) {
                store(at + g * WIDTH_MULTIPLE, x[g]);
                local = g ? larger(local, magnitude(x[g])) : magnitude(x[g]);
            }
            peak = larger(peak, local);
        }
    }
    return largest_lane(peak);
}

static float rotate(float *out, const float *row, const float *gain, const float *shift,
                    size_t width) {
    enum { VECTORS = WIDTH_MULTIPLE / LANES };
    for (size_t group = 0; group < width; group += WIDTH_MULTIPLE) {
        floats x[VECTORS];
        UNROLLED for (size_t v = 0; v < VECTORS; v++) {
            size_t i = group + v * LANES;
            x[v] = rotate_lanes(fused(load(row + i), load(gain + i), load(shift + i)));
        }
        rotate_vectors(x, VECTORS);
        UNROLLED for (size_t v = 0; v < VECTORS; v++) store(out + group + v * LANES, x[v]);
    }
    float peak = 0;
    UNROLLED for (size_t stages = 0; stages <= 4; stages++) {
        if (rotation_size(width) == (size_t)WIDTH_MULTIPLE << stages)
            peak = rotate_groups(out, width, (size_t)1 << stages);
    }
    return peak;
}

/* Words whose values are row[0], row[step], ..., each times `factor` and plus `zero`. */
INLINE floats to_words(number_kind kind, const float *row, size_t step, float factor, int zero) {
    if (kind == NUMBERS_F32)
        return load(row) * factor;
    const size_t count = (size_t)1 << kind, size = 32 / count;
    const floats rounder = splat(ROUNDER + (float)zero);
    bits words = {0};
    UNROLLED for (size_t i = 0; i < count; i++) {
        bits rounded = (bits)fused(load(row + i * step), splat(factor), rounder);
        words |= (rounded & ((1U << size) - 1)) << (uint32_t)(i * size);
    }
    return (floats)words;
}

/* Where the first value of word `index` stands in its row. */
INLINE size_t first_value(number_kind kind, size_t index) {
    return (index / STRIP * STRIP << kind) + index % STRIP;
}

INLINE void row_to_words(number_kind kind, word *out, const float *row, float factor, int zero,
                         size_t width) {
    for (size_t i = 0; i < words_for(width, kind); i += LANES)
        store(out + i, to_words(kind, row + first_value(kind, i), STRIP, factor, zero));
}

static void quantize(word *out, const float *row, float factor, int zero, size_t width) {
    row_to_words(NUMBERS_I8, out, row, factor, zero, width);
}

#endif
