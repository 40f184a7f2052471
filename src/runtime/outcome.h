/* What a decision leaves with its caller. */
#ifndef SAYSO_RUNTIME_OUTCOME_H
#define SAYSO_RUNTIME_OUTCOME_H

#include "contract/batch.h"

struct sayso_outcome {
    arena memory; /* holds the outcome itself */
    batch request;
    json_t *result; /* valid once the outcome is finished; NULL if there are no answers */
    text result_json;
    const char *json;
    const char *reason;
    const failure *cause; /* NULL if there are answers */
};

sayso_outcome *outcome_new(void);

/* Completes an outcome whose result is valid. Takes `provenance`. */
void outcome_set_answered(sayso_outcome *outcome, json_t *provenance);

/* Drops any answers, and records the thread's latest failure. */
void outcome_set_unavailable(sayso_outcome *outcome);

#endif
