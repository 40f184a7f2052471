/* The matrix product, for all three kinds of number. The including file defines the tile's shape:
 * TILE_ROWS, I8_TILE_ROWS and TILE_STRIPS, and I8_STEPS. */
#ifndef SAYSO_KERNELS_PRODUCT_H
#define SAYSO_KERNELS_PRODUCT_H

#include "kernels/vector.h"

enum {
    STRIP_VECTORS = STRIP / LANES,
    TILE_VECTORS = TILE_STRIPS * STRIP_VECTORS,
    DEPTH_BLOCK = 768, /* words; keeps a panel of the right-hand matrix in the L2 cache */
};

typedef struct {
    size_t row, strip, begin, end;
    /* While this tile computes, it fetches its share of the next panel from memory. */
    uintptr_t ahead;
    size_t pace;
} tile;

/* Sums are kept as `ints`, whatever their kind. */
INLINE ints accumulate(number_kind kind, ints sums, const ints *left, const ints *right) {
    if (kind == NUMBERS_F32)
        return (ints)fused((floats)left[0], (floats)right[0], (floats)sums);
    return kind == NUMBERS_I16 ? dot_i16(sums, left[0], right[0]) : dot_i8(sums, left, right);
}

INLINE ints first_sums(number_kind kind, const product *job, size_t column) {
    if (kind == NUMBERS_I8)
        return (ints)load(job->offsets + column);
    return kind == NUMBERS_F32 && job->bias ? (ints)load(job->bias + column) : splat_word(0);
}

INLINE floats finish_sums(number_kind kind, const product *job, ints sums, size_t row,
                          size_t column) {
    if (kind == NUMBERS_F32)
        return (floats)sums;
    floats scaled = __builtin_convertvector(sums, floats) * job->row_scales[row];
    if (kind == NUMBERS_I16)
        return scaled;
    return fused(scaled, load(job->column_scales + column), load(job->bias + column));
}

INLINE void multiply_tile(const product *job, const tile *at, number_kind kind, size_t rows,
                          size_t vectors) {
    const size_t steps = kind == NUMBERS_I8 ? I8_STEPS : 1;
    const size_t column = at->strip * STRIP, strip_words = job->depth * STRIP;
    const word *left = job->left + at->row * job->left_stride;
    const word *right = job->right + at->strip * strip_words;
    float *out = job->out + at->row * job->out_stride + column;

    ints sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED for (size_t r = 0; r < rows; r++) {
        UNROLLED for (size_t v = 0; v < vectors; v++) {
            sums[r][v] = at->begin == 0 ? first_sums(kind, job, column + v * LANES)
                                        : (ints)load(out + r * job->out_stride + v * LANES);
        }
    }

    uintptr_t ahead = at->ahead;
    size_t k = at->begin;
    do {
        ints columns[TILE_VECTORS][I8_STEPS];
        UNROLLED for (size_t v = 0; v < vectors; v++) {
            const word *strip = right + v / STRIP_VECTORS * strip_words + v % STRIP_VECTORS * LANES;
            UNROLLED for (size_t s = 0; s < steps; s++) {
                columns[v][s] = (ints)load(strip + (k + s) * STRIP);
            }
        }
        UNROLLED for (size_t r = 0; r < rows; r++) {
            ints row[I8_STEPS];
            UNROLLED for (size_t s = 0; s < steps; s++) {
                row[s] = splat_word(left[r * job->left_stride + k + s]);
            }
            UNROLLED for (size_t v = 0; v < vectors; v++) {
                sums[r][v] = accumulate(kind, sums[r][v], row, columns[v]);
            }
        }
        if (kind != NUMBERS_I16) {
            /* The address may lie past the matrix, where a pointer may not point. */
            __builtin_prefetch((const void *)ahead, 0, 2); // NOLINT(performance-no-int-to-ptr)
            ahead += at->pace * steps;
        }
    } while ((k += steps) < at->end);

    const product done = *job; /* a copy, which the stores below cannot alias */
    const bool last = at->end == done.depth;
    const size_t first_row = at->row;
    UNROLLED for (size_t r = 0; r < rows; r++) {
        UNROLLED for (size_t v = 0; v < vectors; v++) {
            store(out + r * done.out_stride + v * LANES,
                  last ? finish_sums(kind, &done, sums[r][v], first_row + r, column + v * LANES)
                       : (floats)sums[r][v]);
        }
    }
}

/* Some strips, down all the rows. */
INLINE void multiply_panel(const product *job, tile at, number_kind kind, size_t strips) {
    const size_t height = kind == NUMBERS_I8 ? I8_TILE_ROWS : TILE_ROWS;
    const size_t vectors = strips * STRIP_VECTORS;
    const size_t panel_bytes = strips * job->depth * STRIP * sizeof(word);
    const size_t passed_bytes = strips * at.begin * STRIP * sizeof(word);
    at.ahead = (uintptr_t)(job->right + at.strip * job->depth * STRIP) + panel_bytes + passed_bytes;
    at.pace = divide_up(strips * STRIP * sizeof(word), divide_up(job->rows, height));
    for (at.row = 0; at.row + height <= job->rows; at.row += height) {
        multiply_tile(job, &at, kind, height, vectors);
        at.ahead += at.pace * (at.end - at.begin);
    }
    UNROLLED for (size_t rows = 1; rows < height; rows++) {
        if (at.row + rows == job->rows)
            multiply_tile(job, &at, kind, rows, vectors);
    }
}

INLINE void multiply_kind(const product *job, number_kind kind) {
    for (size_t strip = 0, strips; strip < job->strips; strip += strips) {
        strips = smaller(job->strips - strip, TILE_STRIPS);
        for (size_t begin = 0; begin < job->depth; begin += DEPTH_BLOCK) {
            tile at = {.strip = strip, .begin = begin};
            at.end = smaller(begin + DEPTH_BLOCK, job->depth);
            UNROLLED for (size_t width = 1; width <= TILE_STRIPS; width++) {
                if (strips == width)
                    multiply_panel(job, at, kind, width);
            }
        }
    }
}

static void multiply(const product *job) {
    if (job->kind == NUMBERS_F32)
        multiply_kind(job, NUMBERS_F32);
    else if (job->kind == NUMBERS_I16)
        multiply_kind(job, NUMBERS_I16);
    else
        multiply_kind(job, NUMBERS_I8);
}

#endif
