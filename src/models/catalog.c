/* Every local model, and the files that it is pinned to. */
#include "models/auto/auto.h"
#include "models/embedding.h"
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

static const checkpoint english_embedder = {
    .id = "all-MiniLM-L6-v2",
    .snapshot = {"sentence-transformers/all-MiniLM-L6-v2",
                 "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"},
    .files = {{"config.json", 612,
               "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
              {"tokenizer.json", 466247,
               "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
              {"model.safetensors", 90868376,
               "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"}},
    .prefix = "",
    .head = &embedding_head,
};

static const checkpoint multilingual_embedder = {
    .id = "paraphrase-multilingual-MiniLM-L12-v2",
    .snapshot = {"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
                 "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"},
    .files = {{"config.json", 645,
               "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
              {"tokenizer.json", 9081518,
               "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
              {"model.safetensors", 470641600,
               "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"}},
    .prefix = "",
    .head = &embedding_head,
};

static const local_model models[] = {
    {
        .id = "auto",
        .name = "Embeddings and entailment from small open models",
        .checkpoints = {[AUTO_ENTAILMENT] = &deberta,
                        [AUTO_ENGLISH] = &english_embedder,
                        [AUTO_MULTILINGUAL] = &multilingual_embedder},
        .optional = &multilingual_embedder,
        .max_questions = 256,
        .max_options = 1000,
        .max_tokens = 32000,
        .score = auto_score,
    },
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
