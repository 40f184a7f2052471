/* No intrinsics: the compiler maps these vectors to SSE2, NEON or whatever there is. */
#define LANES 4
#define EACH_LANE(f, x) f(0, x), f(1, x), f(2, x), f(3, x)

enum { TILE_ROWS = 3, I8_TILE_ROWS = 3, TILE_STRIPS = 1, I8_STEPS = 2 };

#include "kernels/set.h"

typedef int16_t shorts __attribute__((vector_size(sizeof(ints))));
typedef uint16_t short_bits __attribute__((vector_size(sizeof(ints))));

INLINE floats fused(floats a, floats b, floats addend) {
    return a * b + addend;
}

INLINE floats larger(floats a, floats b) {
    ints first = a > b;
    return (floats)(((ints)a & first) | ((ints)b & ~first));
}

INLINE ints low_halves(ints words) {
    return (ints)((bits)words << 16) >> 16;
}

INLINE ints dot_i16(ints sums, ints left, ints right) {
    return sums + low_halves(left) * low_halves(right) + (left >> 16) * (right >> 16);
}

INLINE shorts multiply_byte_pairs(ints left, ints right) {
    shorts low = (shorts)((short_bits)left & 0xFF) * ((shorts)((short_bits)right << 8) >> 8);
    return low + (shorts)((short_bits)left >> 8) * ((shorts)right >> 8);
}

INLINE ints dot_i8(ints sums, const ints *left, const ints *right) {
    ints pairs =
        (ints)(multiply_byte_pairs(left[0], right[0]) + multiply_byte_pairs(left[1], right[1]));
    return sums + low_halves(pairs) + (pairs >> 16);
}

const kernel_set kernels_portable = {
    .name = "portable",
    .fast_attention = NUMBERS_F32,
    .narrow_sums = true,
    KERNEL_FUNCTIONS,
};
