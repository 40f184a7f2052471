/* Vectors of any width. The including file defines LANES and EACH_LANE. */
#ifndef SAYSO_KERNELS_VECTOR_H
#define SAYSO_KERNELS_VECTOR_H

#include <string.h>

#include "kernels/kernels.h"

/* With constant arguments, these and the unrolled loops keep arrays of vectors in registers. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 64")

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t bits __attribute__((vector_size(4 * LANES)));

#ifdef __clang__
#define SHUFFLE(a, b, pick, step) __builtin_shufflevector(a, b, EACH_LANE(pick, (step) % LANES))
#else
#define SHUFFLE(a, b, pick, step) __builtin_shuffle(a, b, (ints){EACH_LANE(pick, (step) % LANES)})
#endif

/* Runs `action(step)` for each power of two below LANES. Shuffles need constant steps. */
#define EACH_STEP(action)                                                                          \
    action(1) action(2) if (LANES > 4) {                                                           \
        action(4)                                                                                  \
    }                                                                                              \
    if (LANES > 8) {                                                                               \
        action(8)                                                                                  \
    }

#define SAME(lane, value) (value)
#define ITSELF(lane, unused) (lane)
#define PARTNER(lane, step) ((lane) ^ (step))
#define LOW_HALVES(lane, step) ((lane) & (step) ? LANES + (lane) - (step) : (lane))
#define HIGH_HALVES(lane, step) ((lane) & (step) ? LANES + (lane) : (lane) + (step))

/* Each instruction set supplies these. */
INLINE floats fused(floats a, floats b, floats addend);
INLINE floats larger(floats a, floats b);
INLINE ints dot_i16(ints sums, ints left, ints right);
INLINE ints dot_i8(ints sums, const ints *left, const ints *right); /* of I8_STEPS words */

INLINE floats splat(float value) {
    return (floats){EACH_LANE(SAME, value)};
}

INLINE ints splat_word(word value) {
    return (ints)(bits){EACH_LANE(SAME, value)};
}

INLINE floats load(const void *from) {
    floats loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE void store(void *to, floats stored) {
    memcpy(to, &stored, sizeof stored);
}

INLINE floats magnitude(floats x) {
    return (floats)((ints)x & INT32_MAX);
}

INLINE float sum_of_lanes(floats x) {
#define ADD_PARTNER(step) x += SHUFFLE(x, x, PARTNER, step);
    EACH_STEP(ADD_PARTNER)
    return x[0];
}

INLINE float largest_lane(floats x) {
#define KEEP_LARGER(step) x = larger(x, SHUFFLE(x, x, PARTNER, step));
    EACH_STEP(KEEP_LARGER)
    return x[0];
}

INLINE void transpose(floats rows[LANES]) {
#define SWAP_BLOCKS(step)                                                                          \
    UNROLLED for (int upper = 0; upper < LANES; upper++) if (!(upper & (step))) {                  \
        int lower = (upper + (step)) % LANES;                                                      \
        floats a = rows[upper], b = rows[lower];                                                   \
        rows[upper] = SHUFFLE(a, b, LOW_HALVES, step);                                             \
        rows[lower] = SHUFFLE(a, b, HIGH_HALVES, step);                                            \
    }
    EACH_STEP(SWAP_BLOCKS)
}

/* Adding this leaves the nearest integer, in two's complement, in a float's low 22 bits. */
static const float ROUNDER = 0x1.8p23F;

INLINE floats polynomial(floats x, const float *coefficients, int count) {
    floats value = splat(coefficients[0]);
    UNROLLED for (int i = 1; i < count; i++) value = fused(value, x, splat(coefficients[i]));
    return value;
}

/* 2^x for x <= 0, within 3e-6 of it. The floor keeps later products clear of subnormals. */
INLINE floats power_of_two(floats x) {
    static const float minimax[] = {0.00957011894F, 0.0559179157F, 0.240247449F, 0.693121808F,
                                    0.999999261F};
    x = larger(x, splat(-80));
    floats whole = x + ROUNDER;
    floats fraction = polynomial(x - (whole - ROUNDER), minimax, 5);
    return (floats)((bits)fraction + ((bits)whole << 23));
}

#endif
