/* Softmax attention for one head, with DeBERTa's relative positions where there are any:
 *
 *     score(i, j) = Q[i] . K[j] + Q[i] . position_keys[j - i] + K[j] . position_queries[i - j]
 *
 * A position term is a product with a window of distances, read back along its diagonals. */
#ifndef SAYSO_KERNELS_ATTENTION_H
#define SAYSO_KERNELS_ATTENTION_H

#include "kernels/product.h"
#include "kernels/rows.h"

enum {
    I16_PEAK = 5790, /* MAX_HEAD_WIDTH products of two such values fit in 31 bits */
    /* Weights that add up to this, each rounded up, times I16_PEAK fit too. */
    I16_WEIGHT_TOTAL = INT32_MAX / I16_PEAK - MAX_LENGTH,
    QUERY_BLOCK = 11 * STRIP, /* keeps the key-to-position scores in the L2 cache */
    SCORE_STRIDE = MAX_LENGTH + STRIP,
};

typedef struct {
    word queries[MAX_LENGTH * MAX_HEAD_WIDTH], keys[MAX_LENGTH * MAX_HEAD_WIDTH];
    word key_strips[MAX_LENGTH * MAX_HEAD_WIDTH], value_strips[MAX_LENGTH * MAX_HEAD_WIDTH];
    float by_key[QUERY_BLOCK * SCORE_STRIDE];
    float scores[STRIP * SCORE_STRIDE], skewed[STRIP * SCORE_STRIDE];
    word weights[STRIP * SCORE_STRIDE];
} attention_scratch;

/* A matrix of `depth` words a row or column, whose values are to be multiplied by `scale`. */
typedef struct {
    const word *words;
    float scale;
} operand;

INLINE float scale_for(number_kind kind, const float *rows, size_t stride, size_t count,
                       size_t width) {
    if (kind == NUMBERS_F32)
        return 1;
    floats peak = splat(0x1p-40F);
    for (const float *row = rows; count > 0; count--, row += count ? stride : 0) {
        floats local = magnitude(load(row));
        for (size_t i = LANES; i < width; i += LANES)
            local = larger(local, magnitude(load(row + i)));
        peak = larger(peak, local);
    }
    return largest_lane(peak) / I16_PEAK;
}

/* Rows as a left-hand matrix. */
INLINE operand pack_rows(number_kind kind, word *out, const float *rows, size_t stride,
                         size_t count, size_t width) {
    float scale = scale_for(kind, rows, stride, count, width), factor = 1 / scale;
    for (size_t r = 0; r < count; r++)
        row_to_words(kind, out + r * words_for(width, kind), rows + r * stride, factor, 0, width);
    return (operand){out, scale};
}

/* A left-hand matrix as a right-hand one, with zeros in the columns past `count`. */
static void rows_to_strips(word *strips, const word *rows, size_t count, size_t depth) {
    for (size_t first = 0; first < round_up(count, STRIP); first += LANES) {
        word *strip = strips + first / STRIP * STRIP * depth + first % STRIP;
        for (size_t k = 0; k < depth; k += LANES) {
            floats block[LANES];
            UNROLLED for (size_t r = 0; r < LANES; r++) {
                block[r] = first + r < count ? load(rows + (first + r) * depth + k) : splat(0);
            }
            transpose(block);
            UNROLLED for (size_t r = 0; r < LANES; r++) store(strip + (k + r) * STRIP, block[r]);
        }
    }
}

static float to_strips(word *strips, number_kind kind, const float *rows, size_t stride,
                       size_t count, size_t width) {
    float scale = scale_for(kind, rows, stride, count, width);
    size_t depth = words_for(width, kind);
    for (size_t first = 0; first < count; first += STRIP) {
        word packed[STRIP * MAX_HEAD_WIDTH];
        size_t taken = smaller(count - first, STRIP);
        for (size_t r = 0; r < taken; r++)
            row_to_words(kind, packed + r * depth, rows + (first + r) * stride, 1 / scale, 0,
                         width);
        rows_to_strips(strips + first * depth, packed, taken, depth);
    }
    return scale;
}

/* The values as a right-hand matrix whose depth runs along the keys, padded with zeros. */
INLINE operand pack_values(number_kind kind, word *strips, const attention_head *head,
                           size_t depth) {
    const size_t stride = head->stride, width = head->width, length = head->length;
    float scale = scale_for(kind, head->values, stride, length, width), factor = 1 / scale;
    for (size_t k = 0; k < depth; k++) {
        size_t key = first_value(kind, k);
        for (size_t i = 0; i < width; i += LANES) {
            floats words = splat(0);
            if (key < length) {
                bool paired = key + STRIP < length;
                words = to_words(kind, head->values + key * stride + i, paired ? STRIP * stride : 0,
                                 factor, 0);
                if (kind == NUMBERS_I16 && !paired)
                    words = (floats)((bits)words & 0xFFFF);
            }
            store(strips + (i / STRIP * depth + k) * STRIP + i % STRIP, words);
        }
    }
    return (operand){strips, scale};
}

/* out[STRIP][SCORE_STRIDE] = up to STRIP rows of `left` from `row`, times strips of `right`. */
static void score_rows(float *out, const attention_head *head, operand left, size_t row, size_t end,
                       operand right, size_t column, size_t columns) {
    size_t depth = words_for(head->width, head->kind);
    float scales[STRIP];
    for (size_t r = 0; r < STRIP; r++)
        scales[r] = left.scale * right.scale;
    multiply(&(product){
        .kind = head->kind,
        .rows = smaller(end - row, STRIP),
        .strips = divide_up(columns, STRIP),
        .depth = depth,
        .left = left.words + row * depth,
        .left_stride = depth,
        .right = right.words + column * depth,
        .out = out,
        .out_stride = SCORE_STRIDE,
        .row_scales = scales,
    });
}

/* Scores STRIP rows against their distances to the tokens from `first` to `last`, exclusive.
 * Token `first + n` of row `r` is then at `diagonal(out, r)[n]`. */
static void score_distances(float *out, const attention_head *head, operand left, size_t row,
                            size_t end, distance_table table, size_t first, size_t last) {
    score_rows(out, head, left, row, end, (operand){table.strips, table.scale},
               MAX_LENGTH + first - row - STRIP, last - first + STRIP);
}

INLINE const float *diagonal(const float *scores, size_t row) {
    return scores + row * SCORE_STRIDE + STRIP - row;
}

/* by_key[i - first][j] = K[j] . position_queries[i - j], for the queries `first` to `last`. */
static void score_keys(attention_scratch *scratch, const attention_head *head, operand keys,
                       size_t first, size_t last) {
    for (size_t key = 0; key < head->length; key += STRIP) {
        score_distances(scratch->skewed, head, keys, key, head->length, head->position_queries,
                        first, last);
        for (size_t row = 0; row < STRIP; row += LANES) {
            for (size_t query = 0; query < last - first; query += LANES) {
                floats block[LANES];
                UNROLLED for (size_t r = 0; r < LANES; r++) {
                    block[r] = load(diagonal(scratch->skewed, row + r) + query);
                }
                transpose(block);
                UNROLLED for (size_t r = 0; r < LANES; r++) {
                    store(scratch->by_key + (query + r) * SCORE_STRIDE + key + row, block[r]);
                }
            }
        }
    }
}

/* Turns scores, plus the two position terms if any, into `depth` words of weights, and returns
 * their scale. What lies past `length` may be anything, and gets no weight. */
INLINE float softmax(number_kind kind, word *weights, size_t depth, float *scores,
                     const float *by_query, const float *by_key, size_t length) {
    const ints lanes = {EACH_LANE(ITSELF, 0)};
    floats peak = splat(-INFINITY), total = splat(0);
    size_t j = 0;
    for (; j < length; j += LANES) {
        floats score = load(scores + j);
        if (by_query)
            score += load(by_query + j) + load(by_key + j);
        if (j + LANES > length) {
            ints real = lanes < (int32_t)(length - j);
            score = (floats)(((ints)score & real) | ((ints)splat(-INFINITY) & ~real));
        }
        store(scores + j, score);
        peak = larger(peak, score);
    }
    const float top = largest_lane(peak);
    for (j = 0; j < length; j += LANES) {
        floats weight = power_of_two(load(scores + j) - top);
        store(scores + j, weight);
        total += weight;
    }
    const size_t width = round_up(depth, STRIP) << kind;
    for (; j < width; j += LANES)
        store(scores + j, splat(0));
    float sum = sum_of_lanes(total);
    float factor = kind == NUMBERS_F32 ? 1 / sum : I16_WEIGHT_TOTAL / sum;
    factor = factor < INT16_MAX - 1 ? factor : INT16_MAX - 1;
    row_to_words(kind, weights, scores, factor, 0, width);
    return 1 / (factor * sum);
}

INLINE void attend_kind(number_kind kind, const attention_head *head, attention_scratch *scratch) {
    const size_t length = head->length, wanted = head->wanted, width = head->width;
    const bool relative = head->position_keys.strips != NULL;
    const size_t key_depth =
        kind == NUMBERS_F32 ? length : words_for(round_up(length, (size_t)2 * STRIP), kind);

    operand queries = pack_rows(kind, scratch->queries, head->queries, head->stride, wanted, width);
    operand keys = pack_rows(kind, scratch->keys, head->keys, head->stride, length, width);
    operand key_strips = {scratch->key_strips, keys.scale};
    rows_to_strips(scratch->key_strips, keys.words, length, words_for(width, kind));
    operand values = pack_values(kind, scratch->value_strips, head, key_depth);

    for (size_t first = 0; first < wanted; first += QUERY_BLOCK) {
        const size_t last = smaller(first + QUERY_BLOCK, wanted);
        if (relative)
            score_keys(scratch, head, keys, first, last);
        for (size_t row = first; row < last; row += STRIP) {
            const size_t rows = smaller(last - row, STRIP);
            score_rows(scratch->scores, head, queries, row, last, key_strips, 0, length);
            if (relative)
                score_distances(scratch->skewed, head, queries, row, last, head->position_keys, 0,
                                length);
            float scales[STRIP];
            for (size_t r = 0; r < rows; r++)
                scales[r] = values.scale *
                            softmax(kind, scratch->weights + r * SCORE_STRIDE, key_depth,
                                    scratch->scores + r * SCORE_STRIDE,
                                    relative ? diagonal(scratch->skewed, r) : NULL,
                                    scratch->by_key + (row - first + r) * SCORE_STRIDE, length);
            multiply(&(product){
                .kind = kind,
                .rows = rows,
                .strips = width / STRIP,
                .depth = key_depth,
                .left = scratch->weights,
                .left_stride = SCORE_STRIDE,
                .right = values.words,
                .out = head->out + row * head->out_stride,
                .out_stride = head->out_stride,
                .row_scales = scales,
            });
        }
    }
}

static void attend(const attention_head *head, void *scratch) {
    if (head->kind == NUMBERS_F32)
        attend_kind(NUMBERS_F32, head, scratch);
    else
        attend_kind(NUMBERS_I16, head, scratch);
}

#endif
