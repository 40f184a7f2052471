/* One test on a call's arguments: an entry of a rule's `when`. */
#ifndef SAYSO_APPROVAL_CONDITION_H
#define SAYSO_APPROVAL_CONDITION_H

#include "config/json5.h"

typedef struct condition condition;

/* A regular expression can run out of its budget, and that must not be read as a miss. */
typedef enum { MATCH_NO, MATCH_UNSURE, MATCH_YES } match;

/* `*out` lives in `memory`, and borrows from `entry`. */
int condition_read(const condition **out, arena *memory, const json5 *entry);

match condition_test(const condition *self, const json_t *arguments);

/* The string that a `regex` would search, with NULL bytes if there is none. `*key` is the first
 * step of the path to it. */
text condition_searched(const char **key, const condition *self, const json_t *arguments);

#endif
