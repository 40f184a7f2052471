/* The NLI head: does a premise entail a hypothesis? */
#ifndef SAYSO_MODELS_ENTAILMENT_H
#define SAYSO_MODELS_ENTAILMENT_H

#include "models/checkpoint.h"

typedef struct {
    float entailed, not_entailed;
} entailment_logits;

extern const head_kind entailment_head;

/* One result for each framed (premise, hypothesis) pair. */
int entailment_run(entailment_logits *out, const network *model, const token_list *pairs,
                   size_t count, const stop_signal *stop);

#endif
