/* A question put to a chat model as a lettered list, and its answer read from the log-probabilities
 * of the reply's first token: POST /v1/chat/completions. */
#ifndef SAYSO_CONTRACT_CHAT_H
#define SAYSO_CONTRACT_CHAT_H

#include "contract/wire.h"

/* There is no I, with which a refusal begins. */
#define CHAT_LETTERS "ABCDEFGHJKLMNOPQRSTUVWXYZ"
enum { CHAT_MAX_OPTIONS = sizeof CHAT_LETTERS - 1 };

extern const wire_limits chat_limits;

/* Appends compact JSON, with escapes for whatever could forge a line or a turn of the chat. */
void chat_append_inert(text_builder *out, text json);

/* Whether one of a reply's `choices` was refused or filtered. */
bool chat_is_refusal(const json_t *choice);

/* Whether a server that counted `prompt_tokens` cannot have read both messages whole. */
bool chat_was_cut(double prompt_tokens, text system, text user);

/* A new request body. The list starts at the option `first`, and wraps around. */
json_t *chat_write_request(arena *memory, json_t *state, const question *asked, size_t first,
                           const char *model);

/* SAYSO_UNAVAILABLE if the server read only a part of a body from chat_write_request. */
int chat_check_read_whole(const json_t *response, const json_t *request);

/* Sets a probability above 0 for each option, in the question's order. They need not sum to 1. */
int chat_read_response(double *probabilities, const json_t *response, const question *asked,
                       size_t first);

#endif
