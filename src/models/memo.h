/* A cache of a fixed size for what a checkpoint computed from a text. It holds hashes and no text,
 * drops what was used least lately, and is safe to share between threads. */
#ifndef SAYSO_MODELS_MEMO_H
#define SAYSO_MODELS_MEMO_H

#include "base/text.h"

typedef struct memo memo;

/* Holds up to `capacity` entries of `width` values. Memory is touched only as it fills. */
int memo_new(memo **out, size_t capacity, size_t width);
void memo_free(memo *self);

bool memo_get(float *values, memo *self, text key);
void memo_put(memo *self, text key, const float *values);

#endif
