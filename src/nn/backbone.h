/* What sets one architecture apart, on the shared encoder. A new one is a file and a table row. */
#ifndef SAYSO_NN_BACKBONE_H
#define SAYSO_NN_BACKBONE_H

#include "nn/weights.h"

/* A config.json key whose other values would change the maths. Both values are JSON. */
typedef struct {
    const char *key, *supported, *when_absent;
} backbone_setting;

typedef struct {
    const char *model_type;
    const backbone_setting *settings; /* up to a NULL key */
    const char *projections[3];       /* the tensor names of query, key and value */
    int score_terms;                  /* scores are divided by sqrt(score_terms x head width) */

    /* Absolute positions: fills the [max_length][width] vectors that are added to tokens'. */
    int (*read_positions)(float *vectors, const weight_source *source, size_t max_length,
                          size_t width);
    /* Relative positions: fills [2 x MAX_LENGTH][width] vectors, for query minus key from
     * -MAX_LENGTH to MAX_LENGTH - 1, which each layer projects as it does tokens. */
    int (*read_distances)(float *vectors, const weight_source *source, size_t width);
} backbone;

extern const backbone backbone_bert, backbone_deberta;

#endif
