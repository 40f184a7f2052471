/* Every local model, and the files that it is pinned to. */
#include "models/entailment.h"
#include "models/model.h"
#include "models/zero_shot.h"

static const checkpoint deberta = {
    .id = "deberta-v3-base-zeroshot-v2.0",
    .snapshot = {"MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
                 "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"},
    .files = {{"config.json", 1016,
               "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f"},
              {"tokenizer.json", 8656646,
               "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"},
              {"model.safetensors", 368871908,
               "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557"}},
    .prefix = "deberta.",
    .head = &entailment_head,
};

static const local_model models[] = {
    {
        .id = "deberta-v3-base-zeroshot-v2.0",
        .name = "DeBERTa-v3 base zero-shot v2.0",
        .checkpoints = {&deberta},
        .max_questions = 32,
        .max_options = 64,
        .max_tokens = 512,
        .needs_boolean_criteria = true,
        .score = zero_shot_score,
    },
};

const local_model *catalog_model(size_t index) {
    return index < COUNT_OF(models) ? &models[index] : NULL;
}
