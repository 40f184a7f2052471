/* Answers and results: how they are built, and what makes one valid. */
#ifndef SAYSO_CONTRACT_ANSWER_H
#define SAYSO_CONTRACT_ANSWER_H

#include "contract/batch.h"

/* The answer that one probability per option gives. The first of equal maxima is the choice. */
json_t *answer_new(const question *asked, const double *probabilities);

/* What an answer gives the option at `index`. NaN where that is not a number. */
double answer_probability(const json_t *answer, const question *asked, size_t index);

/* SAYSO_UNAVAILABLE (invalid-response) unless `result` answers exactly this batch. Its size is
 * measured as compact JSON, which is left in `*compact`. */
int result_validate(text *compact, arena *memory, json_t *result, const batch *request);

#endif
