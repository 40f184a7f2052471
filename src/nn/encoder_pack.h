/* An encoder's way from a checkpoint into a pack, and out of it. */
#ifndef SAYSO_NN_ENCODER_PACK_H
#define SAYSO_NN_ENCODER_PACK_H

#include "nn/encoder.h"

typedef struct {
    const char *config_path;
    const safetensors *file;
    const char *prefix; /* of the encoder's tensors */
    sayso_precision precision;
    bool first_only;
    const token_list *samples; /* typical sequences, which `fast` is calibrated on */
    size_t sample_count;
} encoder_recipe;

/* Works a layer at a time, on an engine that the caller holds. Gives the output width. */
int encoder_pack(size_t *width, pack_writer *writer, engine *runner, const encoder_recipe *recipe);

/* The encoder borrows the pack and the path. */
encoder encoder_unpack(arena *memory, pack *records, const char *weights_path);

#endif
