/* Finds the row that a command's words match, and gives each word its role. */
#ifndef SAYSO_APPROVAL_EFFECTS_USAGE_H
#define SAYSO_APPROVAL_EFFECTS_USAGE_H

#include "approval/effects/table.h"

typedef struct {
    const char *option; /* NULL for an operand */
    bool known;
    role role;
    argument value; /* with no text for a flag */
} usage_item;

typedef struct {
    const table_row *row;
    bool understood; /* the row explains every word */
    unsigned traits;
    size_t subcommands, conditions; /* how many of each the row's `match` has */
    struct {
        usage_item *items;
        size_t count, capacity;
    } words;           /* the subcommands too, as operands */
    arguments command; /* what a wrapper runs */
} usage;

/* `words` come after the program's name. False when no row of `program` matches. */
bool usage_find(usage *out, const review *r, const table_row *program, arguments words);

#endif
