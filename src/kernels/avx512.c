#include <immintrin.h>

#define LANES 16
#define EACH_LANE(f, x)                                                                            \
    f(0, x), f(1, x), f(2, x), f(3, x), f(4, x), f(5, x), f(6, x), f(7, x), f(8, x), f(9, x),      \
        f(10, x), f(11, x), f(12, x), f(13, x), f(14, x), f(15, x)

/* 24 sums, four columns and a row fill 29 of the 32 registers. */
enum { TILE_ROWS = 6, I8_TILE_ROWS = 6, TILE_STRIPS = 4, I8_STEPS = 1 };

#include "kernels/set.h"

INLINE floats fused(floats a, floats b, floats addend) {
    return _mm512_fmadd_ps(a, b, addend);
}

INLINE floats larger(floats a, floats b) {
    return _mm512_max_ps(a, b);
}

INLINE ints dot_i16(ints sums, ints left, ints right) {
    return (ints)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)left, (__m512i)right);
}

INLINE ints dot_i8(ints sums, const ints *left, const ints *right) {
    return (ints)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)left[0], (__m512i)right[0]);
}

const kernel_set kernels_avx512 = {
    .name = "avx512",
    .fast_attention = NUMBERS_I16,
    KERNEL_FUNCTIONS,
};
