/* Turns a word into arguments as the shell would: variables, braces, tildes and wildcards. */
#ifndef SAYSO_APPROVAL_EFFECTS_EXPAND_H
#define SAYSO_APPROVAL_EFFECTS_EXPAND_H

#include "approval/effects/review.h"
#include "approval/shell/shell.h"

typedef struct binding {
    const char *name;
    argument value;
    int count; /* of this one and the older ones */
    const struct binding *older;
} binding;

typedef struct {
    const char *folder;  /* resolved; NULL when it is not known */
    const char *logical; /* the same, as `cd` remembers it */
    const binding *variables;
} shell_state;

/* Neither reviews the commands inside the word. */
void expand_word(arguments *out, review *r, const shell_state *state, const shell_word *word);
/* For an assignment or a here-document, which are not split or matched against files. */
argument expand_value(review *r, const shell_state *state, const shell_word *word);

#endif
