/* JSON as JavaScript's JSON.stringify writes it. Models read these bytes, so they must match. */
#ifndef SAYSO_CONTRACT_COMPACT_H
#define SAYSO_CONTRACT_COMPACT_H

#include <jansson.h>

#include "base/text.h"

typedef struct {
    text key; /* followed by a NUL */
    json_t *value;
} json_member;

/* An object's members in JavaScript's order: array indices ascending, then the rest as inserted. */
const json_member *compact_members(arena *memory, json_t *object);

/* The bytes are followed by a NUL. */
text compact_json(arena *memory, json_t *value);

/* A string as it is, and anything else as compact JSON. */
text compact_entry(arena *memory, json_t *entry);

/* With any U+0000 in it. Its bytes are NULL if `value` is no string. */
text json_string_text(const json_t *value);

/* Whether `value` is exactly this string. U+0000 does not end the comparison. */
bool json_string_is(const json_t *value, const char *string);

#endif
