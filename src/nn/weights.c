#include "nn/weights.h"

static int read_into(float *out, const weight_source *source, const char *name, const char *part,
                     size_t rows, size_t columns) {
    const char *full = arena_format(source->memory, "%s%s.%s", source->prefix, name, part);
    return safetensors_read(out, source->file, full, rows, columns);
}

int weights_read(float **out, const weight_source *source, const char *name, size_t rows,
                 size_t columns) {
    *out = arena_alloc(source->memory, rows * columns, sizeof(float));
    return read_into(*out, source, name, "weight", rows, columns);
}

int weights_read_dense(dense *out, const weight_source *source, const char *const *names,
                       size_t count, size_t outputs, size_t inputs) {
    *out = (dense){
        .inputs = inputs,
        .outputs = count * outputs,
        .weights = arena_alloc(source->memory, count * outputs * inputs, sizeof(float)),
        .bias = arena_alloc(source->memory, count * outputs, sizeof(float)),
    };
    for (size_t i = 0; i < count; i++) {
        float *weights = out->weights + i * outputs * inputs;
        TRY(read_into(weights, source, names[i], "weight", outputs, inputs));
        TRY(read_into(out->bias + i * outputs, source, names[i], "bias", 1, outputs));
    }
    return SAYSO_OK;
}

int weights_read_norm(layer_norm *out, const weight_source *source, const char *name,
                      size_t width) {
    float *values = arena_new(source->memory, float, 2 * width);
    *out = (layer_norm){values, values + width, source->epsilon};
    TRY(read_into(values, source, name, "weight", 1, width));
    return read_into(values + width, source, name, "bias", 1, width);
}
