#include "support/support.h"

#include <math.h>

#include "nn/quantize.h"

static arena memory;
static uint64_t seed = 1;

static dense random_layer(size_t inputs, size_t outputs) {
    dense layer = {inputs, outputs, arena_alloc(&memory, inputs * outputs, sizeof(float)),
                   arena_new(&memory, float, outputs)};
    for (size_t i = 0; i < inputs * outputs; i++)
        layer.weights[i] = random_normal(&seed) / sqrtf((float)inputs);
    for (size_t i = 0; i < outputs; i++)
        layer.bias[i] = random_normal(&seed);
    return layer;
}

/* Like a transformer's activations: a few channels sit far from zero, or swing widely. */
static float *inputs_with_outliers(size_t rows, size_t width) {
    float *values = arena_alloc(&memory, rows * width, sizeof(float));
    for (size_t i = 0; i < rows * width; i++)
        values[i] =
            random_normal(&seed) * (i % width == 5 ? 10.0F : 1) + (i % width == 9 ? 90.0F : 0);
    return values;
}

static float *applied(const kernel_set *kernels, size_t threads, const linear *layer,
                      const float *in, size_t rows) {
    engine *runner;
    assert_ok(engine_new(&runner, kernels, threads));
    float *out = arena_alloc(&memory, rows * layer->outputs, sizeof(float));
    linear_apply(runner, layer, out, in, rows, ACTIVATION_NONE);
    engine_free(runner);
    return out;
}

static linear quantized(const kernel_set *kernels, const dense *layer, const float *samples,
                        size_t rows) {
    engine *runner;
    assert_ok(engine_new(&runner, kernels, 2));
    linear packed = linear_quantized(&memory, runner, layer, samples, rows);
    engine_free(runner);
    return packed;
}

static double rms_error(const dense *layer, const float *in, const float *out, size_t rows) {
    double squares = 0;
    for (size_t row = 0; row < rows; row++) {
        for (size_t output = 0; output < layer->outputs; output++) {
            double error =
                layer->bias[output] - out[row * round_up(layer->outputs, STRIP) + output];
            for (size_t i = 0; i < layer->inputs; i++)
                error += (double)layer->weights[output * layer->inputs + i] *
                         in[row * layer->inputs + i];
            squares += error * error;
        }
    }
    return sqrt(squares / (double)(rows * layer->outputs));
}

TEST(both_precisions_match_the_layer_on_any_number_of_threads) {
    static const size_t shapes[][3] = {{1, 64, 2}, {7, 384, 48}, {401, 256, 80}, {50, 3072, 64}};
    const kernel_set *kernels;
    for (size_t rank = 0; (kernels = kernels_supported(rank)); rank++) {
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            const size_t rows = shapes[i][0], inputs = shapes[i][1];
            const dense layer = random_layer(inputs, shapes[i][2]);
            const float *in = inputs_with_outliers(rows, inputs);
            const linear packed[] = {
                linear_exact(&memory, &layer),
                quantized(kernels, &layer, inputs_with_outliers(200, inputs), 200),
            };
            for (size_t k = 0; k < COUNT_OF(packed); k++) {
                const float *out = applied(kernels, 1, &packed[k], in, rows);
                assert_near(rms_error(&layer, in, out, rows), 0, k ? 0.025 : 2e-5);
                assert_memory_equal(applied(kernels, 3, &packed[k], in, rows), out,
                                    rows * packed[k].outputs * sizeof(float));
            }
        }
    }
}

/* One loud input rotates into the peak on every channel, as does one loud weight. */
TEST(i8_sums_do_not_overflow_when_every_value_is_at_its_peak) {
    enum { WIDTH = 256 };
    const kernel_set *kernels;
    for (size_t rank = 0; (kernels = kernels_supported(rank)); rank++) {
        dense layer = random_layer(WIDTH, 2);
        float *in = arena_new(&memory, float, WIDTH), *samples = inputs_with_outliers(200, WIDTH);
        layer.weights[0] = 1e4F;
        layer.weights[WIDTH] = -1e4F;
        in[0] = 1e6F;
        const linear packed = quantized(kernels, &layer, samples, 200);
        const float *out = applied(kernels, 1, &packed, in, 1);
        assert_near(out[0], 1e10, 2e8);
        assert_near(out[1], -1e10, 2e8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_precisions_match_the_layer_on_any_number_of_threads),
        cmocka_unit_test(i8_sums_do_not_overflow_when_every_value_is_at_its_peak),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&memory);
    return failed;
}
