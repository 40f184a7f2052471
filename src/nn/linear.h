/* y = x W' + b, in f32 or in i8. */
#ifndef SAYSO_NN_LINEAR_H
#define SAYSO_NN_LINEAR_H

#include "base/text.h"
#include "nn/engine.h"

/* A view of a packed record. `outputs` is a multiple of STRIP. */
typedef struct {
    text record;
    number_kind kind;
    size_t inputs, outputs;
    word *weights; /* [strip][depth][STRIP] */
    float *bias;
    /* For i8 only: what each input is multiplied by and shifted by before it is rotated, and each
     * output's scale and first sum. */
    float *gain, *shift, *scales;
    int32_t *offsets;
} linear;

/* A layer as a checkpoint stores it. */
typedef struct {
    size_t inputs, outputs;
    float *weights; /* [outputs][inputs] */
    float *bias;
} dense;

typedef enum { ACTIVATION_NONE, ACTIVATION_GELU } activation;

linear linear_view(text record);

/* A zeroed layer, for a packer to fill. */
linear linear_new(arena *memory, number_kind kind, size_t inputs, size_t outputs);

linear linear_exact(arena *memory, const dense *layer);

void linear_apply(engine *runner, const linear *layer, float *out, const float *in, size_t rows,
                  activation after);

#endif
