/* A few input channels of a transformer are far larger than the rest, and would leave those with
 * too few levels. Three changes, none of which alters the product, even them out:
 *
 *   1. each channel's mean moves into the bias;
 *   2. each channel is balanced against its column of weights, and given a random sign;
 *   3. inputs and weights are rotated by the same Walsh-Hadamard matrix. */
#include "nn/quantize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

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

static int compare_floats(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* The root of each column's sum of squares about `centres`. With `rows_alike`, each row counts as
 * if it had length one. `padding` medians are added to each sum. */
static float *column_sizes(arena *memory, const float *matrix, size_t rows, size_t width,
                           const float *centres, bool rows_alike, float padding) {
    float *sizes = arena_new(memory, float, width), *squares = arena_new(memory, float, width);
    for (const float *row = matrix; row < matrix + rows * width; row += width) {
        float total = TINY;
        for (size_t i = 0; i < width; i++)
            total += squares[i] = (row[i] - centres[i]) * (row[i] - centres[i]);
        const float share = rows_alike ? 1 / total : 1;
        for (size_t i = 0; i < width; i++)
            sizes[i] += share * squares[i];
    }
    float *sorted = memcpy(squares, sizes, width * sizeof *sizes);
    qsort(sorted, width, sizeof *sorted, compare_floats);
    for (size_t i = 0; i < width; i++)
        sizes[i] = sqrtf(sizes[i] + padding * sorted[width / 2]) + TINY;
    return sizes;
}

/* Without signs, the rotation would gather whatever the channels have in common into one. */
static float scrambled_sign(uint32_t channel) {
    return XXH32(&channel, sizeof channel, 0) & 1 ? -1 : 1;
}

/* Where the value in `byte` of word `index` stands in its row. */
static size_t input_of(size_t index, size_t byte) {
    return index / STRIP * WIDTH_MULTIPLE + byte * STRIP + index % STRIP;
}

/* Without VNNI, two bytes from each of two neighbouring words go into one 16-bit sum. Activations
 * are unsigned, so it cannot overflow while the positive weights of the four, and the negative
 * ones, each stay under a total. That gives more levels than limiting each weight would. */
static float narrow_sum_scale(const kernel_set *kernels, const float *weights, size_t width) {
    const int limit = INT16_MAX / (2 * activation_peak(kernels)) - 2; /* rounding adds 4 halves */
    float largest = 0;
    for (size_t index = 0; index < words_for(width, NUMBERS_I8); index += 2) {
        for (size_t byte = 0; byte < 4; byte += 2) {
            const float *low = weights + input_of(index, byte), *high = low + STRIP;
            float sizes = fabsf(low[0]) + fabsf(low[1]) + fabsf(high[0]) + fabsf(high[1]);
            float one_sign = (sizes + fabsf(low[0] + low[1] + high[0] + high[1])) / 2;
            largest = one_sign > largest ? one_sign : largest;
        }
    }
    return largest / (float)limit;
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
    float scale = peak / INT8_MAX + TINY;
    if (kernels->narrow_sums)
        scale = fmaxf(scale, narrow_sum_scale(kernels, rotated, width));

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
    job->packed.offsets[output] = -activation_peak(kernels) * total;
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
    /* A few tokens have huge activations, which the next norm scales away: they must not decide
     * the balance. And a channel that was quiet in the samples may be loud on other text. */
    const float *input_sizes = column_sizes(memory, samples, rows, width, job.means, true, 1);
    const float *weight_sizes =
        column_sizes(memory, layer->weights, layer->outputs, width, job.zeros, false, 0.1F);
    for (size_t i = 0; i < width; i++) {
        job.weight_gain[i] = scrambled_sign(i) * sqrtf(input_sizes[i] / weight_sizes[i]);
        job.packed.gain[i] = 1 / job.weight_gain[i];
        job.packed.shift[i] = -job.means[i] * job.packed.gain[i];
    }
    engine_each_row(runner, layer->outputs, quantize_output, &job);
    return job.packed;
}
