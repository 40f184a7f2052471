#include "nn/linear.h"

#include <string.h>

enum {
    TASK_STRIPS = 4,
    TASK_ROWS = 144,  /* at most; their inputs stay in the L2 cache while the weights pass by */
    ROW_MULTIPLE = 6, /* of every instruction set's tile */
};

typedef struct {
    _Alignas(64) uint32_t kind;
    uint32_t inputs, outputs;
    uint32_t unused[13];
} record_header;

static void *take(char **cursor, size_t words) {
    *cursor += words * sizeof(word);
    return *cursor - words * sizeof(word);
}

linear linear_view(text record) {
    const record_header *header = (const record_header *)record.bytes;
    linear layer = {.record = record,
                    .kind = (number_kind)header->kind,
                    .inputs = header->inputs,
                    .outputs = header->outputs};
    char *cursor = (char *)(header + 1);
    layer.bias = take(&cursor, layer.outputs);
    if (layer.kind == NUMBERS_I8) {
        layer.gain = take(&cursor, layer.inputs);
        layer.shift = take(&cursor, layer.inputs);
        layer.scales = take(&cursor, layer.outputs);
        layer.offsets = take(&cursor, layer.outputs);
    }
    layer.weights = take(&cursor, 0);
    return layer;
}

linear linear_new(arena *memory, number_kind kind, size_t inputs, size_t outputs) {
    outputs = round_up(outputs, STRIP);
    size_t words = outputs + words_for(inputs, kind) * outputs;
    if (kind == NUMBERS_I8)
        words += 2 * (inputs + outputs);
    size_t size = sizeof(record_header) + words * sizeof(word);
    record_header *header = arena_alloc(memory, 1, size);
    *header = (record_header){.kind = kind, .inputs = inputs, .outputs = outputs};
    return linear_view((text){(char *)header, size});
}

linear linear_exact(arena *memory, const dense *layer) {
    linear packed = linear_new(memory, NUMBERS_F32, layer->inputs, layer->outputs);
    memcpy(packed.bias, layer->bias, layer->outputs * sizeof(float));
    for (size_t output = 0; output < layer->outputs; output++) {
        word *column = packed.weights + output / STRIP * STRIP * layer->inputs + output % STRIP;
        for (size_t input = 0; input < layer->inputs; input++)
            memcpy(column + input * STRIP, layer->weights + output * layer->inputs + input,
                   sizeof(float));
    }
    return packed;
}

typedef struct {
    engine *runner;
    const linear *layer;
    float *out;
    const float *in;
    size_t rows, task_rows, panels;
    activation after;
    word *quantized;
    float *row_scales;
} application;

/* Each row has a scale of its own, which keeps an answer independent of its batch. */
static void quantize_row(void *context, size_t row, size_t thread) {
    const application *job = context;
    const kernel_set *kernels = job->runner->kernels;
    const size_t width = job->layer->inputs;
    float *rotated = engine_scratch(job->runner, thread);
    float peak =
        kernels->rotate(rotated, job->in + row * width, job->layer->gain, job->layer->shift, width);
    float scale = (peak + 0x1p-40F) / (float)activation_peak(kernels);
    kernels->quantize(job->quantized + row * words_for(width, NUMBERS_I8), rotated, 1 / scale,
                      activation_peak(kernels), width);
    job->row_scales[row] = scale;
}

static void multiply_block(void *context, size_t index, size_t thread) {
    (void)thread;
    const application *job = context;
    const linear *layer = job->layer;
    const size_t row = index / job->panels * job->task_rows;
    const size_t column = index % job->panels * TASK_STRIPS * STRIP;
    const size_t depth = words_for(layer->inputs, layer->kind);
    product block = {
        .kind = layer->kind,
        .rows = smaller(job->rows - row, job->task_rows),
        .strips = smaller((layer->outputs - column) / STRIP, TASK_STRIPS),
        .depth = depth,
        .left = (job->quantized ? job->quantized : (const word *)job->in) + row * depth,
        .left_stride = depth,
        .right = layer->weights + column * depth,
        .out = job->out + row * layer->outputs + column,
        .out_stride = layer->outputs,
        .bias = layer->bias + column,
    };
    if (layer->kind == NUMBERS_I8) {
        block.row_scales = job->row_scales + row;
        block.column_scales = layer->scales + column;
        block.offsets = layer->offsets + column;
    }
    job->runner->kernels->multiply(&block);
    for (size_t r = 0; job->after == ACTIVATION_GELU && r < block.rows; r++)
        job->runner->kernels->gelu(block.out + r * block.out_stride, block.strips * STRIP);
}

void linear_apply(engine *runner, const linear *layer, float *out, const float *in, size_t rows,
                  activation after) {
    application job = {
        .runner = runner,
        .layer = layer,
        .out = out,
        .in = in,
        .rows = rows,
        .task_rows = round_up(divide_up(rows, divide_up(rows, TASK_ROWS)), ROW_MULTIPLE),
        .panels = divide_up(layer->outputs / STRIP, TASK_STRIPS),
        .after = after,
    };
    if (layer->kind == NUMBERS_I8) {
        job.quantized = (word *)engine_buffer(runner, BUFFER_QUANTIZED,
                                              rows * words_for(layer->inputs, NUMBERS_I8));
        job.row_scales = engine_buffer(runner, BUFFER_ROW_SCALES, rows);
        engine_each_row(runner, rows, quantize_row, &job);
    }
    engine_run(runner, divide_up(rows, job.task_rows) * job.panels, multiply_block, &job);
}
