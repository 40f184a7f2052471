/* JSON as JavaScript's JSON.stringify writes it. Models read these bytes, so they must match. */
#ifndef SAYSO_CONTRACT_COMPACT_H
#define SAYSO_CONTRACT_COMPACT_H

#include <jansson.h>

#include "base/text.h"

text compact_json(arena *memory, json_t *value);

/* A string as it is, and anything else as compact JSON. */
text compact_entry(arena *memory, json_t *entry);

#endif
