/* OpenAI's Decisions dialect: POST /v1/decisions. */
#ifndef SAYSO_CONTRACT_OPENAI_DECISIONS_H
#define SAYSO_CONTRACT_OPENAI_DECISIONS_H

#include "contract/wire.h"

extern const wire_limits openai_decisions_limits;

/* A new request body. */
json_t *openai_decisions_write_request(arena *memory, const batch *request, const char *model);

/* The caller releases `*result`, even after a failure. */
int openai_decisions_read_response(json_t **result, json_t *response, const batch *request);

#endif
