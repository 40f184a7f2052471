/* Options that are no topic: answers, degrees and catch-alls. */
#ifndef SAYSO_MODELS_AUTO_LABELS_H
#define SAYSO_MODELS_AUTO_LABELS_H

#include "base/text.h"

typedef enum { SIDE_NEITHER, SIDE_YES, SIDE_NO, SIDE_UNSURE } answer_side;

/* The side that a label such as "yes", "false" or "maybe" takes. */
answer_side label_side(text label);

/* Whether an option stands for whatever the others leave out. */
bool label_is_catch_all(text label, text description);

/* Whether a description only says "yes" or "no" at more length. */
bool label_is_empty_criterion(text description);

bool label_is_number(double *value, text label);

/* The rank of a bare degree, such as "low" or "3", which means nothing without its question. */
bool label_is_degree(double *rank, text level);

#endif
