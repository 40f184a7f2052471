#include <immintrin.h>

#define LANES 8
#define EACH_LANE(f, x) f(0, x), f(1, x), f(2, x), f(3, x), f(4, x), f(5, x), f(6, x), f(7, x)

/* An i8 step takes two words at once, which leaves registers for half the rows. */
enum { TILE_ROWS = 6, I8_TILE_ROWS = 3, TILE_STRIPS = 1, I8_STEPS = 2 };

#include "kernels/set.h"

INLINE floats fused(floats a, floats b, floats addend) {
    return _mm256_fmadd_ps(a, b, addend);
}

INLINE floats larger(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

INLINE ints dot_i16(ints sums, ints left, ints right) {
    return sums + (ints)_mm256_madd_epi16((__m256i)left, (__m256i)right);
}

/* Adding two 16-bit results before widening them saves a quarter of the multiplications. */
INLINE ints dot_i8(ints sums, const ints *left, const ints *right) {
    __m256i first = _mm256_maddubs_epi16((__m256i)left[0], (__m256i)right[0]);
    __m256i second = _mm256_maddubs_epi16((__m256i)left[1], (__m256i)right[1]);
    return dot_i16(sums, (ints)_mm256_add_epi16(first, second), (ints)_mm256_set1_epi16(1));
}

const kernel_set kernels_avx2 = {
    .name = "avx2",
    .fast_attention = NUMBERS_I16,
    .narrow_sums = true,
    KERNEL_FUNCTIONS,
};
