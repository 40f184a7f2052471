/* The checkpoints that one runtime has loaded. Safe to share between threads. */
#ifndef SAYSO_MODELS_SHELF_H
#define SAYSO_MODELS_SHELF_H

#include "models/checkpoint.h"

typedef struct shelf shelf;

int shelf_new(shelf **out, sayso_precision precision, size_t threads);
void shelf_free(shelf *self);

/* The loaded checkpoint, which lasts as long as the shelf. Loading has a thread of its own, so a
 * caller that stops waiting does not undo it, and the next one finds the model warm. */
int shelf_get(const network **out, shelf *self, const checkpoint *source, const stop_signal *stop);

#endif
