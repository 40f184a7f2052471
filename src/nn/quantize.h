/* Turns a layer into i8 in a way that keeps its answers. */
#ifndef SAYSO_NN_QUANTIZE_H
#define SAYSO_NN_QUANTIZE_H

#include "nn/linear.h"

/* `samples` are typical inputs, [rows][inputs]. The inputs must be a WIDTH_MULTIPLE. */
linear linear_quantized(arena *memory, engine *runner, const dense *layer, const float *samples,
                        size_t rows);

#endif
