/* The state, cut into passages that can be searched, and as the premises that it offers. */
#ifndef SAYSO_MODELS_AUTO_EVIDENCE_H
#define SAYSO_MODELS_AUTO_EVIDENCE_H

#include "models/auto/plain.h"
#include "models/model.h"

enum { MAX_WINDOW_TOKENS = 128, MAX_NEAREST = 16 };

typedef struct {
    text body;           /* what is embedded */
    size_t first, count; /* its tokens */
} passage;

/* The evidence as one embedder sees it. */
typedef struct {
    const network *embedder;
    size_t width;
    float *passages, *whole;
} evidence_view;

typedef struct {
    model_call *call;
    const tokenizer *words; /* the entailment model's */
    field_list fields;
    token_list tokens;
    bool is_brief;      /* then each field is one passage */
    bool is_unreadable; /* in a script that the entailment model has no letters for */
    struct {
        passage *items;
        size_t count, capacity;
    } passages;
    bool knows_language, is_foreign;
    evidence_view views[2]; /* English and multilingual, made when first needed */
} evidence;

/* Refuses evidence that is over the model's limit. */
int evidence_read(evidence **out, model_call *call, const tokenizer *words, field_list fields);

/* The same evidence for sorting by topic, where a key such as "message" only blurs a sentence. */
int evidence_without_prose_keys(evidence **out, evidence *self);

int evidence_is_foreign(bool *out, evidence *self);

/* Embeds every passage, with the embedder that suits the evidence and these texts of a rubric. */
int evidence_embed(const evidence_view **out, evidence *self, const text *rubric, size_t count);

/* Fills `nearest` with up to `count` passages, most similar first, and returns how many. */
size_t evidence_nearest(size_t *nearest, size_t count, const evidence *self,
                        const evidence_view *view, const float *query);

/* A passage, alone or with some of the text on either side. */
token_list evidence_window(const evidence *self, size_t passage_index, bool with_context);

/* The last MAX_WINDOW_TOKENS or so. */
token_list evidence_closing(const evidence *self);

#endif
