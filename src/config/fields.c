#include "config/fields.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"

enum { PROBLEM_BYTES = 256, CASE_BIT = 'a' - 'A' };

void field_blame(const json5 *field, unavailable_reason reason, const char *problem) {
    arena memory = {0};
    const char *path = json5_path(&memory, field);
    failure_set(reason, "%s, line %zu: %s %s.", field->file, field->line,
                *path ? path : "the configuration", problem);
    arena_free(&memory);
}

int field_defer(const failure **fault, arena *memory, int status) {
    if (status != SAYSO_UNAVAILABLE)
        return status;
    *fault = memcpy(arena_new(memory, failure, 1), failure_latest(), sizeof(failure));
    return SAYSO_OK;
}

int field_repeat(const failure *fault) {
    if (!fault)
        return SAYSO_OK;
    *failure_latest() = *fault;
    return SAYSO_UNAVAILABLE;
}

/* Whether they differ only in letter case and separators. `key` is all letters. */
static bool resembles(const char *written, const char *key) {
    for (;; written++, key++) {
        written += strspn(written, "_- ");
        if (!*written || !*key)
            return *written == *key;
        if ((*written | CASE_BIT) != (*key | CASE_BIT))
            return false;
    }
}

int field_find(const json5 **out, const json5 *object, const char *key) {
    *out = json5_member(object, text_of(key));
    for (size_t i = 0; object && !*out && i < object->children.count; i++) {
        const json5 *other = object->children.items[i];
        if (other->place.key.bytes && resembles(other->place.key.bytes, key)) {
            char problem[PROBLEM_BYTES];
            snprintf(problem, sizeof problem, "is not a setting. Write it as %s", key);
            return field_invalid(other, problem);
        }
    }
    return SAYSO_OK;
}

int field_expect(const json5 *field, json5_kind kind) {
    static const char *const kinds[] = {
        [JSON5_NULL] = "null",       [JSON5_BOOLEAN] = "true or false",
        [JSON5_NUMBER] = "a number", [JSON5_STRING] = "a string",
        [JSON5_ARRAY] = "an array",  [JSON5_OBJECT] = "an object",
    };
    if (!field)
        return SAYSO_OK;
    if (field->kind != kind) {
        char problem[PROBLEM_BYTES];
        snprintf(problem, sizeof problem, "must be %s, not %s", kinds[kind], kinds[field->kind]);
        return field_invalid(field, problem);
    }
    if (kind == JSON5_STRING && strlen(field->string.bytes) != field->string.length)
        return field_invalid(field, "holds U+0000. Take it out");
    return SAYSO_OK;
}

int field_get(const json5 **out, const json5 *object, const char *key, json5_kind kind) {
    TRY(field_find(out, object, key));
    return field_expect(*out, kind);
}

int field_switch(bool *out, const json5 *object, const char *key) {
    const json5 *field;
    TRY(field_get(&field, object, key, JSON5_BOOLEAN));
    if (field)
        *out = field->boolean;
    return SAYSO_OK;
}

static int find_name(size_t *out, const json5 *field, text written, const char *const *names,
                     const char *otherwise) {
    for (size_t i = 0; names[i]; i++) {
        *out = i;
        if (text_equal(written, text_of(names[i])))
            return SAYSO_OK;
    }
    arena memory = {0};
    const char *problem = arena_format(&memory, "%s %s", otherwise, names[0]);
    for (size_t i = 1; names[i]; i++)
        problem = arena_format(&memory, "%s%s %s", problem, names[i + 1] ? "," : " or", names[i]);
    int status = field_invalid(field, problem);
    arena_free(&memory);
    return status;
}

int field_choice(size_t *out, const json5 *object, const char *key, const char *const *names) {
    const json5 *field;
    TRY(field_get(&field, object, key, JSON5_STRING));
    return field ? find_name(out, field, field->string, names, "must be") : SAYSO_OK;
}

int field_only(const json5 *object, const char *const *keys) {
    TRY(field_expect(object, JSON5_OBJECT));
    for (size_t i = 0; object && i < object->children.count; i++) {
        const json5 *member = object->children.items[i];
        TRY(find_name(&(size_t){0}, member, member->place.key, keys, "is not a setting. Use"));
    }
    return SAYSO_OK;
}

int field_count(size_t *out, const json5 *object, const char *key, size_t most) {
    const json5 *field;
    TRY(field_get(&field, object, key, JSON5_NUMBER));
    if (!field)
        return SAYSO_OK;
    if (field->number < 1 || field->number > (double)most ||
        field->number != floor(field->number)) {
        char problem[PROBLEM_BYTES];
        snprintf(problem, sizeof problem, "must be a whole number from 1 to %zu", most);
        return field_invalid(field, problem);
    }
    *out = (size_t)field->number;
    return SAYSO_OK;
}

/* One that refers to another variable would be taken for the secret itself, so it does not count.
 */
static const char *inline_variable(const json5 *root, const char *name) {
    const json5 *section = json5_member(root, text_of("env"));
    const json5 *value = json5_member(json5_member(section, text_of("vars")), text_of(name));
    if (!value)
        value = json5_member(section, text_of(name));
    return value && value->string.length > 0 && !strstr(value->string.bytes, "${")
               ? value->string.bytes
               : NULL;
}

int field_variable(const char **out, const json5 *field, const char *name,
                   unavailable_reason reason) {
    const json5 *root = field;
    while (root->place.parent)
        root = root->place.parent;
    if ((*out = environment_value(name)) || (*out = inline_variable(root, name)))
        return SAYSO_OK;
    char problem[PROBLEM_BYTES];
    snprintf(problem, sizeof problem,
             "needs the environment variable %.100s, which is unset or empty. Set it", name);
    return field_unavailable(field, reason, problem);
}

/* The length of NAME if `at` starts with ${NAME}, or else 0. */
static size_t variable_length(const char *at) {
    if (at[0] != '$' || at[1] != '{' || (at[2] >= '0' && at[2] <= '9'))
        return 0;
    size_t length = strspn(at + 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return at[2 + length] == '}' ? length : 0;
}

int field_expand(const char **out, arena *memory, const json5 *field, unavailable_reason reason) {
    enum { MAX_BYTES = 64 * 1024, MARKS = sizeof "${}" - 1 };
    text_builder expanded = {.memory = memory};
    for (const char *at = field->string.bytes; *at;) {
        size_t length = variable_length(at);
        if (length > 0) {
            const char *value;
            TRY(field_variable(&value, field, text_copy(memory, (text){at + 2, length}), reason));
            text_append(&expanded, text_of(value));
            at += length + MARKS;
        } else {
            text_append(&expanded, (text){at, 1});
            at += at[0] == '$' && variable_length(at + 1) > 0 ? 2 : 1;
        }
        if (expanded.length > MAX_BYTES)
            return field_invalid(field, "is over 64 KiB long. Shorten it");
    }
    *out = text_built(&expanded).bytes;
    return SAYSO_OK;
}
