/* A few input channels of a transformer are far larger than the rest, and would leave those with
 * too few levels. Three changes, none of which alters the product, even them out:
 *
 *   1. each channel's mean moves into the bias;
 *   2. each channel is balanced against its column of weights;
 *   3. inputs and weights are rotated by the same Walsh-Hadamard matrix. */
#include "nn/quantize.h"

#include <math.h>
#include <stdlib.h>

/* A channel that happened to be quiet in the samples may be loud on other text. */
static const float DEVIATION_FLOOR = 0.3F; /* of the median channel's */
static const float TINY = 1e-12F;

typedef struct {
    engine *runner;
    const dense *layer;
    linear packed;
    float *means, *weight_gain, *zeros;
} quantizer;

static float *column_means(arena *memory, const float *matrix, size_t rows, size_t width) {
    float *means = arena_new(memory, float, width);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++)
            means[i] += matrix[row * width + i];
    for (size_t i = 0; i < width; i++)
        means[i] /= (float)rows;
    return means;
}

static float *column_deviations(arena *memory, const float *matrix, size_t rows, size_t width,
                                const float *centres) {
    float *deviations = arena_new(memory, float, width);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++) {
            float distance = matrix[row * width + i] - centres[i];
            deviations[i] += distance * distance;
        }
    for (size_t i = 0; i < width; i++)
        deviations[i] = sqrtf(deviations[i] / (float)rows) + TINY;
    return deviations;
}

static int compare_floats(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static void raise_to_floor(arena *memory, float *deviations, size_t width) {
    float *sorted = arena_new(memory, float, width);
    for (size_t i = 0; i < width; i++)
        sorted[i] = deviations[i];
    qsort(sorted, width, sizeof *sorted, compare_floats);
    for (size_t i = 0; i < width; i++)
        deviations[i] = fmaxf(deviations[i], DEVIATION_FLOOR * sorted[width / 2]);
}

/* Where the value in `byte` of word `index` stands in its row. */
static size_t input_of(size_t index, size_t byte) {
    return index / STRIP * WIDTH_MULTIPLE + byte * STRIP + index % STRIP;
}

/* Without VNNI, two bytes from each of two neighbouring words meet activations of up to 255 in one
 * 16-bit sum. It cannot overflow while their positive weights, and their negative ones, each add
 * up to 128 at most. Scaling by the largest such total keeps all 8 bits of the activations. */
static float narrow_sum_scale(const float *weights, size_t width) {
    const float limit = 128 - 4 * 0.5F; /* rounding may add a half to each */
    float largest = 0;
    for (size_t index = 0; index < words_for(width, NUMBERS_I8); index += 2) {
        for (size_t byte = 0; byte < 4; byte += 2) {
            const float *low = weights + input_of(index, byte), *high = low + STRIP;
            float sizes = fabsf(low[0]) + fabsf(low[1]) + fabsf(high[0]) + fabsf(high[1]);
            float one_sign = (sizes + fabsf(low[0] + low[1] + high[0] + high[1])) / 2;
            largest = one_sign > largest ? one_sign : largest;
        }
    }
    return largest / limit;
}

static void quantize_output(void *context, size_t output, size_t thread) {
    const quantizer *job = context;
    const kernel_set *kernels = job->runner->kernels;
    const size_t width = job->layer->inputs, depth = words_for(width, NUMBERS_I8);
    const float *weights = job->layer->weights + output * width;

    double bias = job->layer->bias[output];
    for (size_t i = 0; i < width; i++)
        bias += (double)weights[i] * job->means[i];

    float *rotated = engine_scratch(job->runner, thread);
    float peak = kernels->rotate(rotated, weights, job->weight_gain, job->zeros, width);
    float scale =
        (kernels->narrow_sums ? narrow_sum_scale(rotated, width) : peak / INT8_MAX) + TINY;

    word *column = job->packed.weights + output / STRIP * STRIP * depth + output % STRIP;
    int32_t total = 0;
    for (size_t index = 0; index < depth; index++) {
        word bytes = 0;
        for (size_t byte = 0; byte < 4; byte++) {
            int32_t level = (int32_t)lrintf(rotated[input_of(index, byte)] / scale);
            bytes |= (word)(uint8_t)level << 8 * byte;
            total += level;
        }
        column[index * STRIP] = bytes;
    }
    job->packed.bias[output] = (float)bias;
    job->packed.scales[output] = scale / (float)rotation_size(width); /* H H' = size I */
    job->packed.offsets[output] = -BYTE_ZERO * total;
}

linear linear_quantized(arena *memory, engine *runner, const dense *layer, const float *samples,
                        size_t rows) {
    const size_t width = layer->inputs;
    quantizer job = {
        .runner = runner,
        .layer = layer,
        .packed = linear_new(memory, NUMBERS_I8, width, layer->outputs),
        .means = column_means(memory, samples, rows, width),
        .weight_gain = arena_new(memory, float, width),
        .zeros = arena_new(memory, float, width),
    };
    float *input_sizes = column_deviations(memory, samples, rows, width, job.means);
    float *weight_sizes =
        column_deviations(memory, layer->weights, layer->outputs, width, job.zeros);
    raise_to_floor(memory, input_sizes, width);
    raise_to_floor(memory, weight_sizes, width);
    for (size_t i = 0; i < width; i++) {
        job.weight_gain[i] = sqrtf(input_sizes[i] / weight_sizes[i]);
        job.packed.gain[i] = 1 / job.weight_gain[i];
        job.packed.shift[i] = -job.means[i] * job.packed.gain[i];
    }
    engine_each_row(runner, layer->outputs, quantize_output, &job);
    return job.packed;
}
