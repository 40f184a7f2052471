/* How like the evidence each option of a choice is. */
#ifndef SAYSO_MODELS_AUTO_SIMILARITY_H
#define SAYSO_MODELS_AUTO_SIMILARITY_H

#include "models/auto/inquiry.h"

typedef struct {
    double similarity; /* a cosine */
    text best_part;    /* the label, or the item of the description that fits best */
    bool label_tells;  /* whether the label is words, and not a code such as "B" */
} likeness;

int similarity_measure(likeness **out, inquiry *work, const task *self);

#endif
