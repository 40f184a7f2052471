/* JSON entries as plain lines, which models read better than brackets and quotes. */
#ifndef SAYSO_MODELS_AUTO_PLAIN_H
#define SAYSO_MODELS_AUTO_PLAIN_H

#include <jansson.h>

#include "base/text.h"

/* The key is empty for a bare string or an array's item, and the value for a container. */
typedef struct {
    text key, value;
} field;

typedef struct {
    field *items;
    size_t count, capacity;
} field_list;

field_list plain_fields(arena *memory, json_t *entry);

/* "key: value", or whichever of them there is. */
text plain_line(arena *memory, field line);

/* A whole entry on one line, with single spaces. Empty for NULL. */
text plain_text(arena *memory, json_t *entry);

/* An identifier as words: "lost_card" and "lostCard" give "lost card" and "lost Card". */
text plain_words(arena *memory, text identifier);

#endif
