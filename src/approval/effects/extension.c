/* Reads a user's additions to the tables. */
#include <string.h>

#include "approval/effects/table.h"
#include "approval/effects/wildcards.h"

enum { MAX_SAYS_BYTES = 400 };

typedef struct {
    arena *memory;
    struct {
        table_row *items;
        size_t count, capacity;
    } rows;
} loader;

/* In the order of row_kind, from ROW_HARMLESS on. */
static const char *const EFFECTS[] = {"harmless", "unknown",  "low",         "medium",
                                      "high",     "critical", "catastrophic"};

static const char *member_key(const loader *l, const char *key, const char *member) {
    return arena_format(l->memory, "%s.%s", key, member);
}

static int check_object(const json_t *value, const char *key, const char *members) {
    if (!json_is_object(value))
        return error_invalid("%s must be an object.", key);
    const char *name;
    const json_t *member;
    json_object_foreach((json_t *)value, name, member) {
        if (!is_one_of(name, members))
            return error_invalid("%s.%s is not a known key. The keys are %s.", key, name, members);
    }
    return SAYSO_OK;
}

static int load_string(const char **out, const loader *l, const json_t *value, const char *key) {
    if (!value)
        return SAYSO_OK;
    bool one_line = json_is_string(value);
    for (size_t i = 0; one_line && i < json_string_length(value); i++)
        one_line = (unsigned char)json_string_value(value)[i] >= ' ';
    if (!one_line)
        return error_invalid("%s must be a string on one line.", key);
    *out = arena_format(l->memory, "%s", json_string_value(value));
    return SAYSO_OK;
}

static int load_member(const char **out, const loader *l, const json_t *object, const char *key,
                       const char *member) {
    return load_string(out, l, json_object_get(object, member), member_key(l, key, member));
}

static int add_row(loader *l, table_row row, const char *key) {
    const char *field, *fault = table_row_fault(&field, &row, l->memory);
    if (fault)
        return error_invalid("In %s.%s, %s.", key, field, fault);
    arena_push(l->memory, &l->rows, row);
    return SAYSO_OK;
}

static int load_row(loader *l, const json_t *value, const char *key) {
    TRY(check_object(value, key, "match|effect|options|operands|says"));
    const char *effect = "";
    table_row row = {.match = "", .says = "is marked as a hazard in the configuration"};
    TRY(load_member(&effect, l, value, key, "effect"));
    TRY(load_member(&row.match, l, value, key, "match"));
    TRY(load_member(&row.options, l, value, key, "options"));
    TRY(load_member(&row.operands, l, value, key, "operands"));
    TRY(load_member(&row.says, l, value, key, "says"));
    if (!*row.says || strlen(row.says) > MAX_SAYS_BYTES)
        return error_invalid("%s.says must have 1 to %d bytes.", key, MAX_SAYS_BYTES);
    for (size_t i = 0; i < COUNT_OF(EFFECTS); i++)
        if (strcmp(effect, EFFECTS[i]) == 0)
            row.kind = (row_kind)(ROW_HARMLESS + i);
    if (row.kind == ROW_END)
        return error_invalid("%s.effect must be harmless, unknown, low, medium, high, critical or "
                             "catastrophic.",
                             key);
    return add_row(l, row, key);
}

static int load_program(loader *l, const char *name, const json_t *value, const char *key) {
    if (!*name || strpbrk(name, " /"))
        return error_invalid("%s must be named for a program, with no folder or subcommand.", key);
    TRY(check_object(value, key, "options|commands"));
    table_row head = {.kind = ROW_PROGRAM, .match = arena_format(l->memory, "%s", name)};
    TRY(load_member(&head.options, l, value, key, "options"));
    TRY(add_row(l, head, key));
    const json_t *commands = json_object_get(value, "commands");
    if (json_array_size(commands) == 0)
        return error_invalid("%s.commands must be a list with at least one entry.", key);
    for (size_t i = 0; i < json_array_size(commands); i++)
        TRY(load_row(l, json_array_get(commands, i),
                     arena_format(l->memory, "%s.commands[%zu]", key, i)));
    return SAYSO_OK;
}

static int load_list(strings *out, const loader *l, const json_t *object, const char *key,
                     const char *member) {
    const json_t *list = json_object_get(object, member);
    if (list && !json_is_array(list))
        return error_invalid("%s.%s must be a list of strings.", key, member);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *item = "", *item_key = arena_format(l->memory, "%s.%s[%zu]", key, member, i);
        TRY(load_string(&item, l, json_array_get(list, i), item_key));
        if (!item[strspn(item, "/~")] || starts_with(item, "./") || strstr(item, "**") ||
            strlen(item) > MAX_WILDCARD_BYTES)
            return error_invalid("%s must be a name or a wildcard, without ./ or **. A final / "
                                 "stands for all that is in a folder.",
                                 item_key);
        arena_push(l->memory, out, item);
    }
    return SAYSO_OK;
}

int effects_extension_parse(const effects_extension **out, arena *memory, const json_t *value,
                            const char *key) {
    loader l = {.memory = memory};
    effects_extension *extension = arena_new(memory, effects_extension, 1);
    TRY(check_object(value, key, "programs|secrets|guarded|hosts"));
    TRY(load_list(&extension->secrets, &l, value, key, "secrets"));
    TRY(load_list(&extension->guarded, &l, value, key, "guarded"));
    TRY(load_list(&extension->hosts, &l, value, key, "hosts"));

    json_t *programs = json_object_get(value, "programs"), *program;
    const char *programs_key = member_key(&l, key, "programs"), *name;
    if (programs)
        TRY(check_object(programs, programs_key, "*"));
    json_object_foreach(programs, name, program) {
        TRY(load_program(&l, name, program, member_key(&l, programs_key, name)));
    }
    arena_push(memory, &l.rows, (table_row){.kind = ROW_END});
    extension->rows = l.rows.items;
    *out = extension;
    return SAYSO_OK;
}
