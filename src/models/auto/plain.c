#include "models/auto/plain.h"

#include "base/pattern.h"
#include "contract/compact.h"

static text single_spaced(arena *memory, text spaced) {
    static pattern edges = PATTERN("^\\s++|(?<!\\s)\\s++$"), spaces = PATTERN("\\s+");
    return pattern_replace(memory, &spaces, pattern_replace(memory, &edges, spaced, ""), " ");
}

text plain_words(arena *memory, text identifier) {
    static pattern joint = PATTERN("(?-i)_+|(?<=\\p{Ll}{2})(?=\\p{Lu}\\p{Ll}{2})");
    return single_spaced(memory, pattern_replace(memory, &joint, identifier, " "));
}

/* Each key is written once, so the lines are never much longer than the JSON. */
static void add_fields(field_list *fields, arena *memory, text key, json_t *value) {
    const bool container = json_is_object(value) || json_is_array(value);
    if (json_object_size(value) + json_array_size(value) == 0) {
        const bool nothing = container || json_is_null(value);
        const text none = text_of(key.length > 0 ? "none" : "");
        arena_push(memory, fields, (field){key, nothing ? none : compact_entry(memory, value)});
        return;
    }
    if (key.length > 0)
        arena_push(memory, fields, (field){key, text_of("")});
    const char *name;
    size_t index;
    json_t *member;
    json_object_foreach(value, name, member)
        add_fields(fields, memory, plain_words(memory, text_of(name)), member);
    json_array_foreach(value, index, member) add_fields(fields, memory, text_of(""), member);
}

field_list plain_fields(arena *memory, json_t *entry) {
    field_list fields = {0};
    if (entry)
        add_fields(&fields, memory, text_of(""), entry);
    return fields;
}

text plain_line(arena *memory, field line) {
    return line.key.length > 0 ? text_join(memory, line.key, ": ", line.value) : line.value;
}

text plain_text(arena *memory, json_t *entry) {
    const field_list fields = plain_fields(memory, entry);
    text_builder joined = {.memory = memory};
    for (size_t i = 0; i < fields.count; i++) {
        text_append(&joined, text_of(i > 0 && fields.items[i - 1].value.length > 0 ? "; " : ""));
        text_append(&joined, plain_line(memory, fields.items[i]));
    }
    return single_spaced(memory, text_built(&joined));
}
