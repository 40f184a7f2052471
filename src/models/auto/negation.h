/* Clauses in which the writer turns something down, such as "do not cancel it". */
#ifndef SAYSO_MODELS_AUTO_NEGATION_H
#define SAYSO_MODELS_AUTO_NEGATION_H

#include "base/text.h"

bool negation_is_in(text message);

/* The message without such clauses, if anything else is left. Embeddings cannot see the "not". */
text negation_removed(arena *memory, text message);

#endif
