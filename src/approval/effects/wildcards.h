/* The tables' notation: tokens apart by spaces, each a set of wildcards apart by `|`. */
#ifndef SAYSO_APPROVAL_EFFECTS_WILDCARDS_H
#define SAYSO_APPROVAL_EFFECTS_WILDCARDS_H

#include "base/text.h"

enum { MAX_WILDCARD_BYTES = 255 };

/* Takes the next token off `*list`, which may be NULL. False at the end. */
bool token_next(text *token, const char **list);

/* Takes what comes before the first `separator`, and the separator, off `*rest`. */
text text_take_until(text *rest, char separator);

/* `flags` are those of fnmatch. */
bool wildcards_match(text alternatives, const char *word, int flags);

bool is_one_of(const char *word, const char *alternatives);
bool is_one_of_any_case(const char *word, const char *alternatives);

bool starts_with(const char *string, const char *prefix);

#endif
