/* Varied text that shows a model's typical activations, for quantizing it. */
#ifndef SAYSO_MODELS_SAMPLES_H
#define SAYSO_MODELS_SAMPLES_H

#include "tokenizer/tokenizer.h"

token_list *samples_encode(size_t *count, arena *memory, const tokenizer *words, bool as_pairs);

#endif
