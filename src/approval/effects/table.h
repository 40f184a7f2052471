/* The table of what programs do. The built-in rows (tables/) and a user's have one notation, which
 * docs/effects.md describes. In short:
 *
 *     match      "stash drop|clear"  subcommands in order    "--force|-f"  an option is present
 *                "-X=POST"  with that value                  "~*secret*"   any word looks like this
 *     options    "-[abc]|--all"  flags       "-n="  takes a value     "--color=?"  only if attached
 *                "-f=read"  the value's role     "-r:recursive"  sets a trait    "+local"  always
 *                "^-C=cd"  only before the subcommand            "-#"  a number, as in `head -5`
 *     operands   "text read..."  roles in order; "..." repeats; "(a|b)" is a choice of words,
 *                and "()" a value that is never understood
 *
 * The first row that matches decides. A harmless row matches only when it explains every word. */
#ifndef SAYSO_APPROVAL_EFFECTS_TABLE_H
#define SAYSO_APPROVAL_EFFECTS_TABLE_H

#include "approval/effects/review.h"

typedef enum {
    ROW_END,
    ROW_PROGRAM, /* starts a program's rows: `match` has its names, and all share `options` */
    ROW_HARMLESS,
    ROW_UNKNOWN,
    ROW_LOW,
    ROW_MEDIUM,
    ROW_HIGH,
    ROW_CRITICAL,
    ROW_CATASTROPHIC,
} row_kind;

typedef struct {
    row_kind kind;
    const char *says; /* completes a sentence that starts with the command */
    const char *match, *options, *operands;
} table_row;

typedef enum {
    ROLE_NAME, /* a known word that names nothing on this disk */
    ROLE_TEXT,
    ROLE_NUMBER,
    ROLE_CHOICE,
    ROLE_READ,
    ROLE_WRITE,
    ROLE_CREATE,
    ROLE_DELETE,
    ROLE_ALTER,
    ROLE_COPY,
    ROLE_MOVE,
    ROLE_TARGET,
    ROLE_SEND,
    ROLE_DATA,
    ROLE_URL,
    ROLE_CD,
    ROLE_ONLY,
    ROLE_SKIP,
    ROLE_SKIP_FOLDER,
    ROLE_COMMAND,
    ROLE_SCRIPT,
    ROLE_PLACEHOLDER,
    ROLE_VARIABLE,
    ROLE_SETTING,
    ROLE_REVISION,
    ROLE_BRANCH,
    ROLE_STAGE,
    ROLE_SED,
    ROLE_AWK,
    ROLE_JQ,
    ROLE_SQL,
    ROLE_LOCAL_SQL,
    ROLE_INVALID,
} role;

typedef struct {
    text names, role, traits;
    bool leading, takes_value, attached_only;
} option_form;

struct effects_extension {
    const table_row *rows;
    strings secrets, guarded, hosts;
};

/* The ROW_PROGRAM row of `name` among `rows`, which may be NULL, or in the built-in tables. */
const table_row *table_find_in(const table_row *rows, const char *name);
const table_row *table_find(const char *name);
extern const table_row *const BUILT_IN_TABLES[]; /* ends with NULL */

option_form option_form_of(text token);
/* Takes a final "..." off an operand's token. */
bool role_repeats(text *token);
role role_of(text token);
/* False when one of the names, which are apart by colons, is not a trait. */
bool traits_add(unsigned *traits, text names);

/* NULL, or what is wrong with a row's notation. `*field` is then the member at fault. */
const char *table_row_fault(const char **field, const table_row *row, arena *memory);

#endif
