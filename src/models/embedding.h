/* Sentence embeddings: the mean of a sequence's rows, scaled to length one. */
#ifndef SAYSO_MODELS_EMBEDDING_H
#define SAYSO_MODELS_EMBEDDING_H

#include "models/checkpoint.h"

extern const head_kind embedding_head;

/* Sets `*out` to the model's width in values for each text. A text too long for one sequence is
 * read in pieces, whose vectors are averaged. Adds the tokens that were read to `*tokens`. */
int embedding_of(float **out, size_t *tokens, arena *memory, const network *model,
                 const text *texts, size_t count, const stop_signal *stop);

/* The same for texts from questions, which come again and again, and so are kept. */
int embedding_of_rubric(float **out, arena *memory, const network *model, const text *texts,
                        size_t count, const stop_signal *stop);

float embedding_dot(const float *a, const float *b, size_t width);
void embedding_add(float *sum, const float *vector, float weight, size_t width);
void embedding_normalize(float *vector, size_t width);

#endif
