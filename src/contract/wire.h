/* What the wire dialects have in common. A dialect only translates: result_validate judges the
 * numbers, which stay as the server sent them. */
#ifndef SAYSO_CONTRACT_WIRE_H
#define SAYSO_CONTRACT_WIRE_H

#include "contract/batch.h"

typedef struct {
    size_t max_labels, max_levels;
    bool has_confidence;
} wire_limits;

/* SAYSO_UNAVAILABLE (unsupported-input) for a question past the limits, or with nothing to ask. */
int wire_check(const wire_limits *limits, const batch *request);

/* The limits as a model's new `capabilities`. */
json_t *wire_capabilities(const wire_limits *limits);

/* A new string: an entry as compact_entry gives it. NULL for NULL. */
json_t *wire_string(arena *memory, json_t *entry);

/* A new reference to its instructions, or else a neutral question, for models that need one. */
json_t *wire_instructions(const question *asked);

typedef struct {
    const char *boolean_type, *boolean_field; /* its words for "boolean" and "probabilityTrue" */
    json_t *(*find_answer)(json_t *answers, const question *asked, size_t position);
    json_t *(*find_probability)(json_t *probabilities, const question *asked, size_t index);
} wire_dialect;

/* A question's type in the dialect's words. */
const char *wire_type(const wire_dialect *dialect, question_type type);

/* From {model, answers, usage} in a dialect. The caller releases `*result`, even after a failure.
 */
int wire_read_response(json_t **result, json_t *response, const batch *request,
                       const wire_dialect *dialect);

void wire_blame(const question *asked, const char *problem);

/* invalid-response. `asked` may be NULL. Nothing that the server sent is quoted. */
#define wire_malformed(asked, problem) (wire_blame(asked, problem), SAYSO_UNAVAILABLE)

/* unsupported-input: a refusal is no answer, and says nothing of the server's health. */
int wire_refused(const question *asked);

#endif
