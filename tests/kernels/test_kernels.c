/* Every instruction set that this CPU has, against plain loops in double precision. */
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/kernels.h"

static const kernel_set *kernels;
static arena memory;
static uint64_t seed;

static float *normals(size_t count, float size) {
    float *values = arena_new(&memory, float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = size * random_normal(&seed);
    return values;
}

static double value_in(word packed, number_kind kind, size_t index, bool is_left) {
    float single;
    memcpy(&single, &packed, sizeof single);
    if (kind == NUMBERS_F32)
        return single;
    if (kind == NUMBERS_I16)
        return (int16_t)(packed >> 16 * index);
    uint8_t byte = (uint8_t)(packed >> 8 * index);
    return is_left ? byte : byte - (byte > INT8_MAX ? 256 : 0);
}

static word *random_words(size_t count, number_kind kind, bool is_left) {
    word *words = (word *)normals(count, 1);
    for (size_t i = 0; kind != NUMBERS_F32 && i < count; i++) {
        const uint32_t size = 32 >> kind;
        const uint32_t most = kind == NUMBERS_I16                ? 1000
                              : is_left || !kernels->narrow_sums ? 127
                                                                 : 32;
        words[i] = 0;
        for (uint32_t at = 0; at < 32; at += size)
            words[i] |= ((random_below(&seed, 2 * most + 1) - most) & ((1U << size) - 1)) << at;
    }
    return words;
}

static double expected_product(const product *job, size_t row, size_t column) {
    double sum = 0;
    for (size_t k = 0; k < job->depth; k++) {
        word left = job->left[row * job->left_stride + k];
        word right = job->right[(column / STRIP * job->depth + k) * STRIP + column % STRIP];
        for (size_t i = 0; i < (size_t)1 << job->kind; i++)
            sum += value_in(left, job->kind, i, true) * value_in(right, job->kind, i, false);
    }
    if (job->kind == NUMBERS_I16)
        return sum * job->row_scales[row];
    if (job->kind == NUMBERS_I8)
        sum = (sum + job->offsets[column]) * job->row_scales[row] * job->column_scales[column];
    return sum + job->bias[column];
}

TEST(products_of_any_shape_are_right_and_rows_do_not_affect_each_other) {
    for (int round = 0; round < 120; round++) {
        product job = {.kind = (number_kind)(round % 3),
                       .rows = 1 + random_below(&seed, 14),
                       .strips = 1 + random_below(&seed, 9),
                       .depth = (size_t)2 * (1 + random_below(&seed, round < 12 ? 800 : 40))};
        const size_t columns = job.strips * STRIP;
        job.left_stride = job.depth + 3;
        job.out_stride = columns + 1;
        job.left = random_words(job.rows * job.left_stride, job.kind, true);
        job.right = random_words(columns * job.depth, job.kind, false);
        job.out = arena_alloc(&memory, job.rows * job.out_stride, sizeof(float));
        job.row_scales = normals(job.rows, job.kind == NUMBERS_I16 ? 1e-6F : 1e-4F);
        job.column_scales = normals(columns, 1);
        job.offsets = (int32_t *)random_words(columns, NUMBERS_I16, false);
        job.bias = normals(columns, 1);
        kernels->multiply(&job);
        for (size_t row = 0; row < job.rows; row++) {
            const float *out = job.out + row * job.out_stride;
            for (size_t column = 0; column < columns; column++) {
                double expected = expected_product(&job, row, column);
                assert_near(out[column], expected, 1e-3 + 1e-6 * fabs(expected));
            }
            assert_near(out[columns], 0, 0);

            product alone = job;
            alone.rows = 1;
            alone.left += row * job.left_stride;
            alone.row_scales += row;
            alone.out = arena_new(&memory, float, columns);
            kernels->multiply(&alone);
            assert_memory_equal(alone.out, out, columns * sizeof(float));
        }
    }
}

TEST(gelu_is_the_exact_form) {
    float values[4096];
    for (int i = 0; i < 4096; i++)
        values[i] = (float)(i - 2048) / 128;
    values[0] = -1e20F;
    values[1] = 1e20F;
    float inputs[4096];
    memcpy(inputs, values, sizeof values);
    kernels->gelu(values, 4096);
    for (int i = 0; i < 4096; i++)
        assert_near(values[i], inputs[i] * erfc(-inputs[i] * M_SQRT1_2) / 2, i ? 2e-6 : 1e-3);
}

TEST(norm_adds_the_residual_first) {
    enum { WIDTH = 192 };
    float *row = normals(WIDTH, 3), *residual = normals(WIDTH, 1);
    const layer_norm norm = {normals(WIDTH, 1), normals(WIDTH, 1), 0.5F};
    double sums[WIDTH], mean = 0, variance = 0;
    for (int i = 0; i < WIDTH; i++)
        mean += (sums[i] = (row[i] += 100) + residual[i]) / WIDTH;
    for (int i = 0; i < WIDTH; i++)
        variance += pow(sums[i] - mean, 2) / WIDTH;
    kernels->add_and_normalize(row, residual, &norm, WIDTH);
    for (int i = 0; i < WIDTH; i++)
        assert_near(row[i], (sums[i] - mean) / sqrt(variance + 0.5) * norm.weight[i] + norm.bias[i],
                    1e-4);
}

TEST(rotation_is_the_hadamard_matrix_on_each_block) {
    for (size_t width = WIDTH_MULTIPLE; width <= 2048; width += WIDTH_MULTIPLE) {
        const float *row = normals(width, 1), *gain = normals(width, 1), *shift = normals(width, 1);
        float *out = arena_new(&memory, float, width), largest = 0;
        const float peak = kernels->rotate(out, row, gain, shift, width);
        const size_t size = rotation_size(width);
        for (size_t i = 0; i < width; i++) {
            double expected = 0;
            for (size_t j = i / size * size; j < (i / size + 1) * size; j++)
                expected += (__builtin_parityl(i & j & (size - 1)) ? -1.0 : 1.0) *
                            (row[j] * gain[j] + shift[j]);
            assert_near(out[i], expected, 2e-4);
            largest = fmaxf(largest, fabsf(out[i]));
        }
        assert_near(peak, largest, 0);
    }
}

static double dot(const float *a, const float *b, size_t width) {
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

static void check_attended_row(const attention_head *head, size_t i, const float *position_keys,
                               const float *position_queries) {
    const size_t width = head->width;
    double weights[MAX_LENGTH], total = 0;
    for (size_t j = 0; j < head->length; j++) {
        const float *query = head->queries + i * head->stride, *key = head->keys + j * head->stride;
        double score = dot(query, key, width);
        if (head->position_keys.strips)
            score += dot(query, position_keys + (MAX_LENGTH + j - i) * width, width) +
                     dot(key, position_queries + (MAX_LENGTH + i - j) * width, width);
        total += weights[j] = exp2(score);
    }
    for (size_t c = 0; c < width; c++) {
        double expected = 0;
        for (size_t j = 0; j < head->length; j++)
            expected += weights[j] / total * head->values[j * head->stride + c];
        assert_near(head->out[i * head->out_stride + c], expected,
                    head->kind == NUMBERS_F32 ? 5e-5 : 6e-3);
    }
}

static distance_table table_of(const float *vectors, const attention_head *head) {
    const size_t count = (size_t)2 * MAX_LENGTH;
    word *strips = arena_alloc(&memory, count * head->width, sizeof(word));
    return (distance_table){
        strips, kernels->to_strips(strips, head->kind, vectors, head->width, count, head->width)};
}

TEST(attention_is_right_at_every_edge_of_its_blocks) {
    static const size_t lengths[] = {1, 2, 15, 16, 17, 31, 33, 48, 49, 176, 177, 353, 511, 512};
    /* Scratch memory holds whatever earlier work left, which must not reach a result. */
    void *scratch = arena_alloc(&memory, 1, kernels->attention_scratch_bytes);
    for (size_t round = 0; round < 4 * COUNT_OF(lengths); round++) {
        const size_t length = lengths[round / 4], width = random_below(&seed, 2) ? 32 : 64;
        const size_t stride = 3 * width, distances = (size_t)2 * MAX_LENGTH * width;
        const float *qkv = normals(length * stride, 0.6F);
        const float *position_keys = normals(distances, 0.4F);
        const float *position_queries = normals(distances, 0.2F);
        attention_head head = {
            .kind = round % 2 ? NUMBERS_I16 : NUMBERS_F32,
            .queries = qkv,
            .keys = qkv + width,
            .values = qkv + 2 * width,
            .stride = stride,
            .width = width,
            .length = length,
            .wanted = random_below(&seed, 5) ? length : 1,
            .out_stride = width,
        };
        head.out = arena_alloc(&memory, head.wanted * width, sizeof(float));
        if (round % 4 >= 2) {
            head.position_keys = table_of(position_keys, &head);
            head.position_queries = table_of(position_queries, &head);
        }
        memset(scratch, 0xFF, kernels->attention_scratch_bytes);
        kernels->attend(&head, scratch);
        for (size_t i = 0; i < head.wanted; i += i + 7 < head.wanted && length > 64 ? 7 : 1)
            check_attended_row(&head, i, position_keys, position_queries);
    }
}

TEST(i16_attention_does_not_overflow_when_every_value_is_at_its_peak) {
    enum { WIDTH = MAX_HEAD_WIDTH, COUNT = MAX_LENGTH * WIDTH };
    float *same = arena_new(&memory, float, COUNT), *out = arena_new(&memory, float, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        same[i] = -3;
    kernels->attend(&(attention_head){.kind = NUMBERS_I16,
                                      .queries = same,
                                      .keys = same,
                                      .values = same,
                                      .stride = WIDTH,
                                      .width = WIDTH,
                                      .length = MAX_LENGTH,
                                      .wanted = MAX_LENGTH,
                                      .out = out,
                                      .out_stride = WIDTH},
                    arena_alloc(&memory, 1, kernels->attention_scratch_bytes));
    for (size_t i = 0; i < COUNT; i++)
        assert_near(out[i], -3, 5e-3);
}

TEST(the_environment_picks_the_instruction_set) {
    const kernel_set *chosen;
    setenv("SAYSO_KERNELS", kernels->name, 1);
    assert_ok(kernels_choose(&chosen));
    assert_ptr_equal(chosen, kernels);
    setenv("SAYSO_KERNELS", "mmx", 1);
    assert_int_equal(kernels_choose(&chosen), SAYSO_INVALID);
    assert_error_says("SAYSO_KERNELS");
    unsetenv("SAYSO_KERNELS");
    assert_ok(kernels_choose(&chosen));
    assert_ptr_equal(chosen, kernels_supported(0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_any_shape_are_right_and_rows_do_not_affect_each_other),
        cmocka_unit_test(gelu_is_the_exact_form),
        cmocka_unit_test(norm_adds_the_residual_first),
        cmocka_unit_test(rotation_is_the_hadamard_matrix_on_each_block),
        cmocka_unit_test(attention_is_right_at_every_edge_of_its_blocks),
        cmocka_unit_test(i16_attention_does_not_overflow_when_every_value_is_at_its_peak),
        cmocka_unit_test(the_environment_picks_the_instruction_set),
    };
    int failed = 0;
    for (size_t rank = 0; (kernels = kernels_supported(rank)); rank++) {
        printf("Kernels: %s\n", kernels->name);
        seed = 1;
        failed += cmocka_run_group_tests_name(kernels->name, tests, NULL, NULL);
        arena_free(&memory);
    }
    return failed;
}
