/* How like the evidence a statement is, or each option of a choice. */
#ifndef SAYSO_MODELS_AUTO_SIMILARITY_H
#define SAYSO_MODELS_AUTO_SIMILARITY_H

#include "models/auto/inquiry.h"

typedef struct {
    double similarity; /* a cosine */
    text best_part;    /* the label, or the item of the description that fits best */
    bool label_tells;  /* whether the label is words, and not a code such as "B" */
} likeness;

/* To the evidence's nearest passage. Zero if either is empty. */
int similarity_to(double *out, inquiry *work, evidence *source, text statement);

int similarity_measure(likeness **out, inquiry *work, const task *self);

#endif
