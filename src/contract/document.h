/* From a request's bytes to a JSON tree that is within the size limits. */
#ifndef SAYSO_CONTRACT_DOCUMENT_H
#define SAYSO_CONTRACT_DOCUMENT_H

#include <jansson.h>

#include "base/text.h"

#define REQUEST_EXAMPLE                                                                            \
    "{\"state\": \"TEXT\", \"questions\": {\"ID\": {\"type\": \"choice\", \"criteria\": "          \
    "{\"a\": null, \"b\": null}}}}"

/* Bad JSON is SAYSO_INVALID, and too much is SAYSO_UNAVAILABLE. The caller releases `*out`, even
 * after a failure. Every number is a double, as in JavaScript. */
int document_parse(json_t **out, text *compact, arena *memory, text request);

/* How much of jansson's message to show. The rest quotes the input, which may be private. */
int document_cause_length(const json_error_t *error);

#endif
