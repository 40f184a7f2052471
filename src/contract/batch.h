/* A request that has passed the contract: evidence, and the questions about it. */
#ifndef SAYSO_CONTRACT_BATCH_H
#define SAYSO_CONTRACT_BATCH_H

#include <jansson.h>

#include "base/text.h"

typedef enum { QUESTION_CHOICE, QUESTION_SCORE, QUESTION_BOOLEAN } question_type;

/* A choice's labels in JavaScript key order; a score's "0", "1", ...; or "true" then "false". */
typedef struct {
    const char *label;
    json_t *description; /* NULL when absent or null */
} option;

typedef struct {
    const char *id;
    question_type type;
    json_t *instructions; /* NULL when absent or null */
    const option *options;
    size_t option_count;
} question;

typedef struct {
    json_t *json;  /* the whole request, which owns the other values */
    json_t *state; /* a string, an object, an array or JSON null */
    const question *questions;
    size_t question_count;
    text compact; /* the whole request as compact JSON */
} batch;

/* Reads and checks a request. One that breaks the contract is SAYSO_INVALID, and one past a size
 * limit is SAYSO_UNAVAILABLE (unsupported-input). Questions come in JavaScript key order. */
int batch_parse(batch *out, arena *memory, text request);

/* Releases what the arena does not hold. Safe after a failed parse. */
void batch_free(batch *request);

/* "choice", "score" or "boolean". */
const char *question_type_name(question_type type);

#endif
