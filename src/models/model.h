/* A local model: a way of putting questions to one or more checkpoints. */
#ifndef SAYSO_MODELS_MODEL_H
#define SAYSO_MODELS_MODEL_H

#include "contract/batch.h"
#include "models/shelf.h"

enum { MAX_MODEL_CHECKPOINTS = 3 };

typedef struct local_model local_model;

typedef struct {
    const local_model *model;
    const batch *request;
    shelf *networks;
    arena *memory;
    const stop_signal *stop;
    /* What the model fills in: a logit for each option of each question, and the tokens read. */
    double **logits;
    size_t input_tokens;
} model_call;

struct local_model {
    const char *id, *name;
    const checkpoint *checkpoints[MAX_MODEL_CHECKPOINTS + 1]; /* up to a NULL */
    const checkpoint *optional;                               /* one that few requests need */
    size_t max_questions, max_options, max_tokens;
    bool needs_boolean_criteria;
    /* Called only within the limits on questions and options. */
    int (*score)(model_call *call);
};

/* The catalog in order, then NULL. */
const local_model *catalog_model(size_t index);

#endif
