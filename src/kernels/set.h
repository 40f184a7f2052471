/* Every kernel, for the instruction set of the file that includes this. */
#ifndef SAYSO_KERNELS_SET_H
#define SAYSO_KERNELS_SET_H

#include "kernels/attention.h"
#include "kernels/product.h"
#include "kernels/rows.h"

#define KERNEL_FUNCTIONS                                                                           \
    .attention_scratch_bytes = sizeof(attention_scratch), .multiply = multiply, .attend = attend,  \
    .to_strips = to_strips, .add_and_normalize = add_and_normalize, .gelu = gelu,                  \
    .rotate = rotate, .quantize = quantize

#endif
