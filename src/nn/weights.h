/* A checkpoint's tensors by name, for packing. */
#ifndef SAYSO_NN_WEIGHTS_H
#define SAYSO_NN_WEIGHTS_H

#include "hub/safetensors.h"
#include "nn/linear.h"

typedef struct {
    arena *memory; /* holds what is read */
    const safetensors *file;
    const char *prefix; /* of every name */
    const kernel_set *kernels;
    float epsilon;
} weight_source;

int weights_read(float **out, const weight_source *source, const char *name, size_t rows,
                 size_t columns);

/* Reads NAME.weight and NAME.bias of each name, and stacks them as one layer. */
int weights_read_dense(dense *out, const weight_source *source, const char *const *names,
                       size_t count, size_t outputs, size_t inputs);

/* The bias follows the weight in memory. */
int weights_read_norm(layer_norm *out, const weight_source *source, const char *name, size_t width);

#endif
