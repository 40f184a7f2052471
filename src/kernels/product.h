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

/* Only one member is live for a kind. Casting one type to the other would cost register moves. */
typedef struct {
    floats real;
    ints whole;
} running_sums;

INLINE running_sums sums_of(floats stored) {
    return (running_sums){stored, (ints)stored};
}

INLINE running_sums accumulate(number_kind kind, running_sums total, const ints *left,
                               const ints *right) {
    if (kind == NUMBERS_F32)
        total.real = fused((floats)left[0], (floats)right[0], total.real);
    else if (kind == NUMBERS_I16)
        total.whole = dot_i16(total.whole, left[0], right[0]);
    else
        total.whole = dot_i8(total.whole, left, right);
    return total;
}

INLINE floats first_sums(number_kind kind, const product *job, size_t column) {
    if (kind == NUMBERS_I8)
        return load(job->offsets + column);
    return kind == NUMBERS_F32 && job->bias ? load(job->bias + column) : splat(0);
}

INLINE floats finish_sums(number_kind kind, const product *job, ints total, size_t row,
                          size_t column) {
    floats scaled = __builtin_convertvector(total, floats) * job->row_scales[row];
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

    running_sums totals[TILE_ROWS][TILE_VECTORS];
    UNROLLED for (size_t r = 0; r < rows; r++) {
        UNROLLED for (size_t v = 0; v < vectors; v++) {
            totals[r][v] = sums_of(at->begin == 0 ? first_sums(kind, job, column + v * LANES)
                                                  : load(out + r * job->out_stride + v * LANES));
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
                totals[r][v] = accumulate(kind, totals[r][v], row, columns[v]);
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
                  kind == NUMBERS_F32 ? totals[r][v].real
                  : last              ? finish_sums(kind, &done, totals[r][v].whole, first_row + r,
                                                    column + v * LANES)
                                      : (floats)totals[r][v].whole);
        }
    }
}

INLINE size_t tile_rows(number_kind kind) {
    return kind == NUMBERS_I8 ? I8_TILE_ROWS : TILE_ROWS;
}

/* Each shape of tile is a function of its own, and so has all the registers to itself. */
#define EACH_WIDTH(f, kind, rows)                                                                  \
    f(kind, rows, 1) f(kind, rows, 2) f(kind, rows, 3) f(kind, rows, 4)
#define EACH_SHAPE(f, kind)                                                                        \
    EACH_WIDTH(f, kind, 1)                                                                         \
    EACH_WIDTH(f, kind, 2)                                                                         \
    EACH_WIDTH(f, kind, 3) EACH_WIDTH(f, kind, 4) EACH_WIDTH(f, kind, 5) EACH_WIDTH(f, kind, 6)
#define EACH_TILE(f) EACH_SHAPE(f, F32) EACH_SHAPE(f, I16) EACH_SHAPE(f, I8)

#define DEFINE_TILE(kind, rows, strips)                                                            \
    static void tile_##kind##_##rows##_##strips(const product *job, const tile *at) {              \
        if ((rows) <= tile_rows(NUMBERS_##kind) && (strips) <= TILE_STRIPS)                        \
            multiply_tile(job, at, NUMBERS_##kind, rows, (size_t)(strips)*STRIP_VECTORS);          \
    }
#define LIST_TILE(kind, rows, strips)                                                              \
    [NUMBERS_##kind][rows][strips] = tile_##kind##_##rows##_##strips,

EACH_TILE(DEFINE_TILE)
static void (*const tiles[3][7][5])(const product *, const tile *) = {EACH_TILE(LIST_TILE)};

/* A panel is a few strips, which stay in the cache while all the rows pass by. */
static void multiply(const product *job) {
    const size_t height = tile_rows(job->kind), line = STRIP * sizeof(word);
    const size_t tile_count = divide_up(job->rows, height);
    tile at;
    for (at.strip = 0; at.strip < job->strips; at.strip += TILE_STRIPS) {
        const size_t strips = smaller(job->strips - at.strip, TILE_STRIPS);
        at.ahead = (uintptr_t)(job->right + (at.strip + strips) * job->depth * STRIP);
        at.pace = divide_up(strips * line, tile_count);
        for (at.begin = 0; at.begin < job->depth; at.begin = at.end) {
            at.end = smaller(at.begin + DEPTH_BLOCK, job->depth);
            for (at.row = 0; at.row < job->rows; at.row += height) {
                tiles[job->kind][smaller(job->rows - at.row, height)][strips](job, &at);
                at.ahead += at.pace * (at.end - at.begin);
            }
        }
    }
}

#endif
