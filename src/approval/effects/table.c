#include "approval/effects/table.h"

#include <string.h>

#include "approval/effects/tables/rows.h"
#include "approval/effects/wildcards.h"

const table_row *const BUILT_IN_TABLES[] = {
    CORE_ROWS,      RUNNER_ROWS, VERSION_CONTROL_ROWS, LANGUAGE_ROWS, NETWORK_ROWS, SYSTEM_ROWS,
    CONTAINER_ROWS, CLOUD_ROWS,  DATABASE_ROWS,        SERVICE_ROWS,  NULL,
};

/* In the order of their enumerations. */
static const char ROLES[] = "name text number () read write create delete alter copy move target "
                            "send data url cd only skip skip-folder command script placeholder "
                            "variable setting revision branch stage sed awk jq sql local-sql";
static const char TRAITS[] =
    "recursive follows visible hidden unignored appends rewrites plain "
    "ordered feeds elevates network local git hooks diffs history searches delegates settings";

const table_row *table_find_in(const table_row *rows, const char *name) {
    for (; rows && rows->kind != ROW_END; rows++)
        if (rows->kind == ROW_PROGRAM && is_one_of(name, rows->match))
            return rows;
    return NULL;
}

const table_row *table_find(const char *name) {
    const table_row *found = NULL;
    for (const table_row *const *rows = BUILT_IN_TABLES; *rows && !found; rows++)
        found = table_find_in(*rows, name);
    return found;
}

static bool take_byte(text *rest, char byte) {
    if (rest->length == 0 || rest->bytes[0] != byte)
        return false;
    *rest = (text){rest->bytes + 1, rest->length - 1};
    return true;
}

option_form option_form_of(text token) {
    option_form form = {.leading = take_byte(&token, '^'), .role = text_of("")};
    if (take_byte(&token, '+'))
        return (option_form){.names = text_of(""), .role = form.role, .traits = token};
    text head = token;
    if (memchr(token.bytes, '=', token.length)) {
        head = text_take_until(&token, '=');
        form.takes_value = true;
        form.attached_only = take_byte(&token, '?');
        form.role = token;
    }
    form.names = text_take_until(&head, ':');
    form.traits = head;
    return form;
}

bool role_repeats(text *token) {
    bool repeats = token->length >= 3 && memcmp(token->bytes + token->length - 3, "...", 3) == 0;
    token->length -= repeats ? 3 : 0;
    return repeats;
}

static int position_in(const char *list, text wanted) {
    int position = 0;
    for (text token; token_next(&token, &list); position++)
        if (text_equal(token, wanted))
            return position;
    return -1;
}

role role_of(text token) {
    if (token.length == 0)
        return ROLE_NAME;
    if (token.bytes[0] == '(' && token.bytes[token.length - 1] == ')')
        return ROLE_CHOICE;
    int position = position_in(ROLES, token);
    return position < 0 ? ROLE_INVALID : (role)position;
}

bool traits_add(unsigned *traits, text names) {
    while (names.length > 0) {
        int position = position_in(TRAITS, text_take_until(&names, ':'));
        if (position < 0)
            return false;
        *traits |= 1U << position;
    }
    return true;
}

static const char *wildcards_fault(text alternatives, bool options) {
    while (alternatives.length > 0) {
        text wildcard = text_take_until(&alternatives, '|');
        if (wildcard.length == 0 || wildcard.length > MAX_WILDCARD_BYTES)
            return "has an empty or overlong alternative";
        if (options != (wildcard.bytes[0] == '-'))
            return options ? "is not an option: start it with -" : "mixes words and options";
    }
    return NULL;
}

static const char *match_fault(text token) {
    return take_byte(&token, '~') ? NULL : wildcards_fault(token, token.bytes[0] == '-');
}

static const char *option_fault(text token) {
    option_form form = option_form_of(token);
    unsigned traits = 0;
    if (!traits_add(&traits, form.traits))
        return "has an unknown trait";
    if (role_of(form.role) == ROLE_INVALID || role_of(form.role) == ROLE_COMMAND)
        return "has a role that an option cannot have";
    return wildcards_fault(form.names, true);
}

static const char *operand_fault(text token) {
    role_repeats(&token);
    return role_of(token) == ROLE_INVALID ? "is not a role" : NULL;
}

const char *table_row_fault(const char **field, const table_row *row, arena *memory) {
    const struct {
        const char *name, *tokens;
        const char *(*fault)(text);
    } fields[] = {
        {"match", row->match, match_fault},
        {"options", row->options, option_fault},
        {"operands", row->operands, operand_fault},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *tokens = fields[i].tokens, *fault;
        *field = fields[i].name;
        for (text token; token_next(&token, &tokens);)
            if ((fault = fields[i].fault(token)))
                return arena_format(memory, "`%.*s` %s", (int)token.length, token.bytes, fault);
    }
    return NULL;
}
