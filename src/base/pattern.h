/* Regular expressions that are part of the program. Each is compiled on first use, and kept.
 * They ignore letter case, and take valid UTF-8. */
#ifndef SAYSO_BASE_PATTERN_H
#define SAYSO_BASE_PATTERN_H

#include "base/text.h"

typedef struct {
    const char *source;
    _Atomic(void *) compiled;
} pattern;

#define PATTERN(expression)                                                                        \
    { .source = (expression) }

bool pattern_matches(pattern *expression, text subject);

/* Sets `*found` to the first match, if there is one. */
bool pattern_find(text *found, pattern *expression, text subject);

/* Takes the next match, and all before it, off `rest`. The pattern must not match nothing. */
bool pattern_next(text *found, pattern *expression, text *rest);

/* Replaces every match. `replacement` may hold $1 and the like. */
text pattern_replace(arena *memory, pattern *expression, text subject, const char *replacement);

#endif
