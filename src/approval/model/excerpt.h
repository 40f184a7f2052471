/* Untrusted text as one line of a prompt, within a budget of estimated tokens. */
#ifndef SAYSO_APPROVAL_MODEL_EXCERPT_H
#define SAYSO_APPROVAL_MODEL_EXCERPT_H

#include <jansson.h>

#include "base/text.h"

typedef struct {
    text line;     /* JSON, unless its middle is gone */
    size_t tokens; /* one for every 4 ASCII characters, and for each other UTF-16 unit */
    bool is_clipped;
} excerpt;

excerpt excerpt_of_json(arena *memory, json_t *value, size_t budget);
excerpt excerpt_of_text(arena *memory, text words, size_t budget);

#endif
