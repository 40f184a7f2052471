/* BERT: a learned vector for each position is added to the token's. */
#include "nn/backbone.h"

enum { TOKEN_TYPES = 2 };

/* Sequences are single texts, so every token is of the first type. */
static int read_positions(float *vectors, const weight_source *source, size_t max_length,
                          size_t width) {
    float *positions, *types;
    TRY(weights_read(&positions, source, "embeddings.position_embeddings", max_length, width));
    TRY(weights_read(&types, source, "embeddings.token_type_embeddings", TOKEN_TYPES, width));
    for (size_t i = 0; i < max_length * width; i++)
        vectors[i] = positions[i] + types[i % width];
    return SAYSO_OK;
}

static const backbone_setting settings[] = {
    {"hidden_act", "\"gelu\"", "\"gelu\""},
    {"position_embedding_type", "\"absolute\"", "\"absolute\""},
    {"type_vocab_size", "2", "2"},
    {"is_decoder", "false", "false"},
    {0},
};

const backbone backbone_bert = {
    .model_type = "bert",
    .settings = settings,
    .projections = {"attention.self.query", "attention.self.key", "attention.self.value"},
    .score_terms = 1,
    .read_positions = read_positions,
};
