/* DeBERTa-v3: no absolute positions; every layer attends to log-bucketed distances. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "nn/backbone.h"

enum { BUCKETS = 256, EXACT_DISTANCES = BUCKETS / 2, VECTORS = 2 * BUCKETS };

static int bucket_of(int distance) {
    int size = abs(distance);
    if (size <= EXACT_DISTANCES)
        return distance;
    double share = log((double)size / EXACT_DISTANCES) / log((MAX_LENGTH - 1.0) / EXACT_DISTANCES);
    int bucket = EXACT_DISTANCES + (int)ceil(share * (EXACT_DISTANCES - 1));
    return distance < 0 ? -bucket : bucket;
}

static int read_distances(float *vectors, const weight_source *source, size_t width) {
    float *by_bucket;
    layer_norm norm;
    TRY(weights_read(&by_bucket, source, "encoder.rel_embeddings", VECTORS, width));
    TRY(weights_read_norm(&norm, source, "encoder.LayerNorm", width));
    for (int distance = -MAX_LENGTH; distance < MAX_LENGTH; distance++, vectors += width) {
        memcpy(vectors, by_bucket + (BUCKETS + bucket_of(distance)) * width, width * sizeof(float));
        source->kernels->add_and_normalize(vectors, NULL, &norm, width);
    }
    return SAYSO_OK;
}

static const backbone_setting settings[] = {
    {"hidden_act", "\"gelu\"", "\"gelu\""},
    {"relative_attention", "true", "false"},
    {"position_biased_input", "false", "true"},
    {"position_buckets", "256", "-1"},
    {"max_position_embeddings", "512", "512"},
    {"max_relative_positions", "-1", "-1"},
    {"norm_rel_ebd", "\"layer_norm\"", "\"none\""},
    {"pos_att_type", "[\"p2c\", \"c2p\"]", "null"},
    {"share_att_key", "true", "false"},
    {"type_vocab_size", "0", "0"},
    {"conv_kernel_size", "0", "0"},
    {0},
};

const backbone backbone_deberta = {
    .model_type = "deberta-v2",
    .settings = settings,
    .projections = {"attention.self.query_proj", "attention.self.key_proj",
                    "attention.self.value_proj"},
    .score_terms = 3,
    .read_distances = read_distances,
};
