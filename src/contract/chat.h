/* A question put to a chat model as a lettered list, and its answer read from the log-probabilities
 * of the reply's first token: POST /v1/chat/completions. */
#ifndef SAYSO_CONTRACT_CHAT_H
#define SAYSO_CONTRACT_CHAT_H

#include "contract/wire.h"

enum { CHAT_MAX_OPTIONS = 26 };

extern const wire_limits chat_limits;

/* Appends compact JSON, with escapes for whatever could forge a line or a turn of the chat. */
void chat_append_inert(text_builder *out, text json);

/* Whether one of a reply's `choices` was refused or filtered. */
bool chat_is_refusal(const json_t *choice);

/* A new request body. The list starts at the option `first`, and wraps around. */
json_t *chat_write_request(arena *memory, json_t *state, const question *asked, size_t first,
                           const char *model);

/* Sets a probability above 0 for each option, in the question's order. They need not sum to 1. */
int chat_read_response(double *probabilities, const json_t *response, const question *asked,
                       size_t first);

#endif
