/* What the log may keep of a call. */
#ifndef SAYSO_APPROVAL_LOG_REDACT_H
#define SAYSO_APPROVAL_LOG_REDACT_H

#include <jansson.h>

#include "base/arena.h"

/* A new value of at most a few KiB, in which secrets are [redacted], files' contents are only their
 * sizes, and each cut is marked. */
json_t *redact(arena *memory, json_t *value);

#endif
