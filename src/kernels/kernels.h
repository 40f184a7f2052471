/* The arithmetic, written once and compiled for each instruction set. Every call runs on one
 * thread, and no row's result depends on the rows beside it. */
#ifndef SAYSO_KERNELS_KERNELS_H
#define SAYSO_KERNELS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Products work on 32-bit words that hold one f32, two i16 or four i8. Values that share a word
 * stand STRIP apart in their row, so that packing them needs no shuffle. */
typedef enum { NUMBERS_F32, NUMBERS_I16, NUMBERS_I8 } number_kind;
typedef uint32_t __attribute__((may_alias)) word;

enum {
    STRIP = 16,          /* columns of a right-hand matrix that are stored together */
    WIDTH_MULTIPLE = 64, /* of the rows that `rotate`, `quantize` and i8 products take */
    MAX_LENGTH = 512,    /* of a sequence under `attend` */
    MAX_HEAD_WIDTH = 64, /* a multiple of 2 * STRIP */
};

static inline size_t words_for(size_t values, number_kind kind) {
    return values >> kind;
}

static inline size_t divide_up(size_t count, size_t size) {
    return (count + size - 1) / size;
}

static inline size_t round_up(size_t count, size_t size) {
    return divide_up(count, size) * size;
}

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* out = left x right. Integer sums start from `offsets`, and are then multiplied by their row's
 * scale and, for i8, their column's. */
typedef struct {
    number_kind kind;
    size_t rows, strips, depth; /* depth is in words */
    const word *left;           /* [row][left_stride] */
    size_t left_stride;
    const word *right; /* [strip][depth][STRIP] */
    float *out;        /* [row][out_stride] */
    size_t out_stride;
    const float *row_scales;    /* integers only */
    const float *column_scales; /* i8 only */
    const int32_t *offsets;     /* i8 only */
    const float *bias;          /* needed for i8, optional for f32, unused for i16 */
} product;

/* One head's vectors for the distances -MAX_LENGTH to MAX_LENGTH - 1, from `to_strips`. */
typedef struct {
    const word *strips;
    float scale;
} distance_table;

/* One head of one sequence. Queries come scaled so that scores are base-2 logits. */
typedef struct {
    number_kind kind;                     /* f32 or i16 */
    const float *queries, *keys, *values; /* [length][stride] */
    size_t stride, width, length;
    size_t wanted;                   /* how many of the first rows to compute */
    distance_table position_keys;    /* by key minus query; no strips without relative positions */
    distance_table position_queries; /* by query minus key */
    float *out;                      /* [wanted][out_stride] */
    size_t out_stride;
} attention_head;

typedef struct {
    const float *weight, *bias;
    float epsilon;
} layer_norm;

typedef struct {
    const char *name;
    number_kind fast_attention;
    /* Whether i8 products add four terms in 16 bits, which limits the weights (nn/quantize.c). */
    bool narrow_sums;
    size_t attention_scratch_bytes;

    void (*multiply)(const product *job);
    void (*attend)(const attention_head *head, void *scratch);
    /* Makes each row a column of a right-hand f32 or i16 matrix, and returns its scale. */
    float (*to_strips)(word *strips, number_kind kind, const float *rows, size_t stride,
                       size_t count, size_t width);
    /* row = norm(row + residual), where `residual` may be NULL. */
    void (*add_and_normalize)(float *row, const float *residual, const layer_norm *norm,
                              size_t width);
    void (*gelu)(float *row, size_t width);
    /* out = H(row * gain + shift), and returns its peak. H is the unnormalised Walsh-Hadamard
     * transform on each block of `rotation_size(width)` values. */
    float (*rotate)(float *out, const float *row, const float *gain, const float *shift,
                    size_t width);
    /* Rounds row * factor + zero to unsigned bytes, which is how i8 activations are stored. */
    void (*quantize)(word *out, const float *row, float factor, int zero, size_t width);
} kernel_set;

/* i8 activations run from -peak to peak, and are stored plus the peak. Narrow sums leave the
 * weights what room the activations do not take, and this split gives the least error. */
static inline int activation_peak(const kernel_set *kernels) {
    return kernels->narrow_sums ? 101 : INT8_MAX;
}

static inline size_t rotation_size(size_t width) {
    return smaller(width & -width, 1024);
}

/* The sets that this CPU can run, best first, then NULL. */
const kernel_set *kernels_supported(size_t rank);

/* The set that $SAYSO_KERNELS names, or else the best. */
int kernels_choose(const kernel_set **out);

#endif
