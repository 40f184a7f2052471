#include "approval/condition.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "config/fields.h"
#include "contract/compact.h"

enum { MATCH_STEPS = 2000000, MATCH_KIBIBYTES = 16 * 1024 };

typedef enum { EQUALS, IN, REGEX, EXISTS, PREFIX, OPERATOR_COUNT } operator_kind;

static const char *const keys[] = {"equals", "in", "regex", "exists", "prefix", "path", NULL};

struct condition {
    struct {
        const char **items;
        size_t count, capacity;
    } steps;
    operator_kind kind;
    const json5 *operand;
    const pcre2_code *regex;
};

/* Takes `.name`, `[0]` or `['name']` off the path. Its bytes are NULL if it is none of them. */
static text take_step(const char **rest) {
    const char *at = *rest;
    if (at[0] == '[' && (at[1] == '\'' || at[1] == '"')) {
        const char *end = strchr(at + 2, at[1]);
        if (!end || end[1] != ']')
            return (text){0};
        *rest = end + 2;
        return (text){at + 2, (size_t)(end - at - 2)};
    }
    bool is_index = at[0] == '[';
    size_t length = is_index ? strspn(at + 1, "0123456789") : strcspn(at + 1, ".[]* ");
    if (length == 0 || (is_index ? at[1 + length] != ']' : at[0] != '.'))
        return (text){0};
    *rest = at + 1 + length + is_index;
    return (text){at + 1, length};
}

static int read_path(condition *self, arena *memory, const json5 *entry) {
    const json5 *field;
    TRY(field_get(&field, entry, "path", JSON5_STRING));
    const char *rest = field ? field->string.bytes : "$";
    if (rest[0] == '$')
        rest++;
    else if (rest[0] != '[')
        rest = arena_format(memory, ".%s", rest);
    while (*rest) {
        text step = take_step(&rest);
        if (!step.bytes)
            return field_invalid(field, "is not a path such as $.command, $.argv[0] or $['a.b']");
        arena_push(memory, &self->steps, text_copy(memory, step));
    }
    return SAYSO_OK;
}

static void *allocate(size_t size, void *memory) {
    return arena_alloc(memory, size, 1);
}

static void leave_to_arena(void *bytes, void *memory) {
    (void)bytes, (void)memory;
}

static int read_regex(condition *self, arena *memory) {
    pcre2_general_context *allocator =
        pcre2_general_context_create(allocate, leave_to_arena, memory);
    text source = self->operand->string;
    int error;
    PCRE2_SIZE offset;
    self->regex = pcre2_compile((PCRE2_SPTR)source.bytes, source.length, PCRE2_UTF, &error, &offset,
                                pcre2_compile_context_create(allocator));
    if (self->regex)
        return SAYSO_OK;
    PCRE2_UCHAR cause[128];
    pcre2_get_error_message(error, cause, sizeof cause);
    return field_invalid(self->operand,
                         arena_format(memory, "is not a regular expression: %s, at offset %zu",
                                      (const char *)cause, offset));
}

static int read_operand(condition *self, arena *memory) {
    const json5 *operand = self->operand;
    if (self->kind == EQUALS)
        return SAYSO_OK;
    if (self->kind == EXISTS)
        return field_expect(operand, JSON5_BOOLEAN);
    if (self->kind != REGEX) {
        TRY(field_expect(operand, JSON5_ARRAY));
        return operand->children.count > 0 ? SAYSO_OK
                                           : field_invalid(operand, "is empty. List some values");
    }
    TRY(field_expect(operand, JSON5_STRING));
    if (strchr(operand->string.bytes, '\b'))
        return field_invalid(operand, "holds a backspace. In a string, write \\b as \\\\b");
    return read_regex(self, memory);
}

int condition_read(const condition **out, arena *memory, const json5 *entry) {
    condition *self = arena_new(memory, condition, 1);
    *out = self;
    TRY(field_only(entry, keys));
    TRY(read_path(self, memory, entry));
    size_t operators = 0;
    for (operator_kind kind = 0; kind < OPERATOR_COUNT; kind++) {
        const json5 *operand = json5_member(entry, text_of(keys[kind]));
        if (operand) {
            operators++;
            self->kind = kind;
            self->operand = operand;
        }
    }
    if (operators != 1)
        return field_invalid(entry, "needs exactly one of equals, in, regex, exists and prefix");
    return read_operand(self, memory);
}

static const json_t *follow(const condition *self, const json_t *value) {
    for (size_t i = 0; i < self->steps.count; i++) {
        const char *step = self->steps.items[i];
        bool is_index = json_is_array(value) && *step && !step[strspn(step, "0123456789")];
        value = is_index ? json_array_get(value, strtoul(step, NULL, 10))
                         : json_object_get(value, step);
    }
    return value;
}

static bool equals(const json5 *wanted, const json_t *value) {
    size_t count = wanted->children.count;
    switch (wanted->kind) {
    case JSON5_NULL:
        return json_is_null(value);
    case JSON5_BOOLEAN:
        return wanted->boolean ? json_is_true(value) : json_is_false(value);
    case JSON5_NUMBER:
        return json_is_number(value) && json_number_value(value) == wanted->number;
    case JSON5_STRING:
        return json_is_string(value) && text_equal(wanted->string, json_string_text(value));
    default:
        break;
    }
    bool is_array = wanted->kind == JSON5_ARRAY;
    bool same = is_array ? json_is_array(value) && json_array_size(value) == count
                         : json_is_object(value) && json_object_size(value) == count;
    for (size_t i = 0; same && i < count; i++) {
        const json5 *child = wanted->children.items[i];
        same = equals(child, is_array ? json_array_get(value, i)
                                      : json_object_get(value, child->place.key.bytes));
    }
    return same;
}

static bool is_among(const json5 *list, const json_t *value) {
    for (size_t i = 0; i < list->children.count; i++)
        if (equals(list->children.items[i], value))
            return true;
    return false;
}

static bool has_prefix(const json5 *prefix, const json_t *value) {
    for (size_t i = 0; i < prefix->children.count; i++) {
        const json5 *item = prefix->children.items[i];
        if (!(item->kind == JSON5_ARRAY ? is_among : equals)(item, json_array_get(value, i)))
            return false;
    }
    return true;
}

static match search(const pcre2_code *regex, const json_t *value) {
    if (!json_is_string(value))
        return MATCH_NO;
    pcre2_match_data *found = pcre2_match_data_create(1, NULL);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    int result = PCRE2_ERROR_NOMEMORY;
    if (found && limits) {
        pcre2_set_match_limit(limits, MATCH_STEPS);
        pcre2_set_heap_limit(limits, MATCH_KIBIBYTES);
        result = pcre2_match(regex, (PCRE2_SPTR)json_string_value(value), json_string_length(value),
                             0, 0, found, limits);
    }
    pcre2_match_context_free(limits);
    pcre2_match_data_free(found);
    return result >= 0 ? MATCH_YES : result == PCRE2_ERROR_NOMATCH ? MATCH_NO : MATCH_UNSURE;
}

match condition_test(const condition *self, const json_t *arguments) {
    static bool (*const tests[])(const json5 *, const json_t *) = {
        [EQUALS] = equals, [IN] = is_among, [PREFIX] = has_prefix};
    const json_t *value = follow(self, arguments);
    if (self->kind == REGEX)
        return search(self->regex, value);
    bool holds = self->kind == EXISTS ? (value != NULL) == self->operand->boolean
                                      : tests[self->kind](self->operand, value);
    return holds ? MATCH_YES : MATCH_NO;
}

text condition_searched(const char **key, const condition *self, const json_t *arguments) {
    const json_t *value = self->kind == REGEX ? follow(self, arguments) : NULL;
    *key = self->steps.count > 0 ? self->steps.items[0] : "";
    return json_string_text(value);
}
