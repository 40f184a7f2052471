/* A user's message and all that follows it, up to the next one. */
#ifndef SAYSO_FILTER_EXCHANGE_H
#define SAYSO_FILTER_EXCHANGE_H

#include <jansson.h>

#include "base/text.h"

/* In UTF-16 units: of one message, and of a request with its exchanges. */
enum { MAX_CONVERSATION_LENGTH = 6000 };

typedef struct {
    const char *unusable; /* why, or NULL */
    text user, assistant;
    size_t returned, errors; /* tool results */
} exchange;

bool message_starts_exchange(json_t *message);

/* Of the messages from `first` up to `end`. */
exchange exchange_read(arena *memory, json_t *messages, size_t first, size_t end);

/* Whether the text points to an image, which no decision model is shown. */
bool text_refers_to_image(text words);

#endif
