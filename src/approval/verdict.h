/* The end of a review: an opinion, and whose it is. */
#ifndef SAYSO_APPROVAL_VERDICT_H
#define SAYSO_APPROVAL_VERDICT_H

#include "approval/call.h"

typedef enum {
    BY_DEFAULT,
    BY_RULE,
    BY_SESSION,
    BY_EFFECTS,
    BY_MODEL,
    BY_CALLBACK,
    BY_BREAKER,
} verdict_source;

typedef struct {
    opinion said;
    verdict_source by;
    const char *reviewer; /* the model or the callback that spoke, or NULL */
    const char *pull;     /* a model whose download would cure the failure, or NULL */
    const char *warning;  /* why the log could not be used, or NULL */
} review_verdict;

/* A new object. */
json_t *verdict_json(const review_verdict *self);

/* Sets a public call's results. */
int verdict_give(sayso_decision *decision, char **json, const review_verdict *self);

/* Copies, for sayso_string_free. The second takes `value`. */
int string_give(char **out, const char *string);
int json_give(char **out, json_t *value);

#endif
