/* The transformer that BERT and DeBERTa share: attention, then a feed-forward block, each followed
 * by a residual and a norm. Sequences run as one unpadded matrix. */
#ifndef SAYSO_NN_ENCODER_H
#define SAYSO_NN_ENCODER_H

#include "hub/pack.h"
#include "hub/safetensors.h"
#include "nn/linear.h"
#include "tokenizer/tokenizer.h"

typedef struct {
    uint64_t layers, width, inner_width, heads, vocabulary, max_length;
    double epsilon;
    uint64_t attention_kind; /* a number_kind */
    uint64_t first_only;     /* whether only each sequence's first row is read at the end */
} encoder_shape;

typedef struct {
    linear qkv, merge, expand, contract;
    layer_norm after_attention, after_feed_forward;
    /* With relative positions: for each head, a table of keys and then one of queries. */
    const word *distance_tables;
    const float *distance_scales;
} encoder_layer;

typedef struct {
    encoder_shape shape;
    /* Token vectors are most of a checkpoint and a request needs few, so they stay in its file.
     * Each is checked against its hash as it is read. */
    const char *weights_path;
    tensor_place token_vectors;
    const uint32_t *token_hashes;
    const float *position_vectors; /* [max_length][width], or NULL */
    layer_norm after_embedding;
    encoder_layer *layers;
} encoder;

/* Sequences that run together. Sequence `s` has the rows `starts[s]` to `starts[s + 1]`. */
typedef struct {
    engine *runner;
    const encoder *model;
    const token_list *sequences;
    size_t count, *starts;
    float *hidden, *qkv, *context, *middle, *inner;
} encoder_pass;

/* Given the last layer's rows in `pass->hidden`, for the sequences from `first`: all their rows, or
 * one each with `first_only`. It runs with the engine held. */
typedef void encoder_reader(void *context, const encoder_pass *pass, size_t first);

/* Each sequence must have from 1 to `max_length` tokens. */
int encoder_run(const encoder *model, engine *runner, const token_list *sequences, size_t count,
                encoder_reader *reader, void *context, const stop_signal *stop);

/* The steps of `encoder_run`, which packing takes one at a time. */
encoder_pass encoder_begin(arena *memory, const encoder *model, engine *runner,
                           const token_list *sequences, size_t count);
int encoder_embed(const encoder_pass *pass);
void encoder_apply_layer(const encoder_pass *pass, const encoder_layer *layer, bool first_only);

uint32_t encoder_token_hash(const float *vector, size_t width);

static inline size_t distance_table_words(const encoder_shape *shape) {
    return words_for(shape->width / shape->heads, shape->attention_kind) * 2 * MAX_LENGTH;
}

#endif
