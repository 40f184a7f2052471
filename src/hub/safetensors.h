/* Reads tensors from a .safetensors file as f32. */
#ifndef SAYSO_HUB_SAFETENSORS_H
#define SAYSO_HUB_SAFETENSORS_H

#include <jansson.h>
#include <stdbool.h>

#include "base/arena.h"

typedef enum { DTYPE_F32, DTYPE_F16, DTYPE_BF16 } tensor_dtype;

/* Where a matrix lies in its file. A vector is one row. */
typedef struct {
    tensor_dtype dtype;
    uint64_t offset, rows, columns;
} tensor_place;

typedef struct {
    const char *path;
    int descriptor;
    json_t *header;
    uint64_t data_offset, size;
} safetensors;

/* Close it whether or not this succeeds. */
int safetensors_open(safetensors *file, const char *path);
void safetensors_close(safetensors *file);

/* Fails unless the tensor is there with this shape, as floats. */
int safetensors_find(tensor_place *place, const safetensors *file, const char *name, size_t rows,
                     size_t columns);

/* Reads a whole tensor into `out`. Fails on a value that is not finite. */
int safetensors_read(float *out, const safetensors *file, const char *name, size_t rows,
                     size_t columns);

/* Reads `count` rows from `first`. False if they are not all in the file. */
bool tensor_read_rows(float *out, int descriptor, const tensor_place *place, size_t first,
                      size_t count);

#endif
