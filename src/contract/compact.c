#include "contract/compact.h"

#include <stdlib.h>
#include <string.h>

#include "contract/number.h"

static bool is_array_index(text key) {
    bool canonical = key.length >= 1 && key.length <= 10 &&
                     strspn(key.bytes, "0123456789") == key.length &&
                     (key.length == 1 || key.bytes[0] != '0');
    return canonical && strtoull(key.bytes, NULL, 10) < UINT32_MAX;
}

static int compare_indices(const void *left, const void *right) {
    text a = ((const json_member *)left)->key, b = ((const json_member *)right)->key;
    return a.length == b.length ? strcmp(a.bytes, b.bytes) : (int)a.length - (int)b.length;
}

static size_t collect_members(json_member *members, json_t *object, bool indices) {
    size_t count = 0;
    json_member member;
    json_object_keylen_foreach(object, member.key.bytes, member.key.length, member.value) {
        if (is_array_index(member.key) == indices)
            members[count++] = member;
    }
    return count;
}

const json_member *compact_members(arena *memory, json_t *object) {
    json_member *members = arena_new(memory, json_member, json_object_size(object));
    size_t index_count = collect_members(members, object, true);
    qsort(members, index_count, sizeof *members, compare_indices);
    collect_members(members + index_count, object, false);
    return members;
}

text json_string_text(const json_t *value) {
    return (text){json_string_value(value), json_string_length(value)};
}

static void append_string(text_builder *out, text string) {
    static const char *const short_escapes[256] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['\b'] = "\\b", ['\f'] = "\\f",
        ['\n'] = "\\n", ['\r'] = "\\r",  ['\t'] = "\\t",
    };
    text_append(out, text_of("\""));
    size_t copied = 0;
    for (size_t at = 0; at < string.length; at++) {
        unsigned char byte = (unsigned char)string.bytes[at];
        if (byte >= ' ' && !short_escapes[byte])
            continue;
        static const char hex[] = "0123456789abcdef";
        const char long_escape[] = {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16], '\0'};
        text_append(out, (text){string.bytes + copied, at - copied});
        text_append(out, text_of(short_escapes[byte] ? short_escapes[byte] : long_escape));
        copied = at + 1;
    }
    text_append(out, (text){string.bytes + copied, string.length - copied});
    text_append(out, text_of("\""));
}

static void append_value(text_builder *out, json_t *value);

static void append_object(text_builder *out, json_t *object) {
    const json_member *members = compact_members(out->memory, object);
    text_append(out, text_of("{"));
    for (size_t i = 0; i < json_object_size(object); i++) {
        text_append(out, text_of(i ? "," : ""));
        append_string(out, members[i].key);
        text_append(out, text_of(":"));
        append_value(out, members[i].value);
    }
    text_append(out, text_of("}"));
}

static void append_array(text_builder *out, json_t *array) {
    text_append(out, text_of("["));
    for (size_t i = 0; i < json_array_size(array); i++) {
        text_append(out, text_of(i ? "," : ""));
        append_value(out, json_array_get(array, i));
    }
    text_append(out, text_of("]"));
}

static void append_value(text_builder *out, json_t *value) {
    if (json_is_object(value))
        append_object(out, value);
    else if (json_is_array(value))
        append_array(out, value);
    else if (json_is_string(value))
        append_string(out, json_string_text(value));
    else if (json_is_integer(value)) /* a double would round a long id */
        text_append(out, text_of(arena_format(out->memory, "%" JSON_INTEGER_FORMAT,
                                              json_integer_value(value))));
    else if (json_is_number(value))
        number_append(out, json_number_value(value));
    else if (json_is_boolean(value))
        text_append(out, text_of(json_is_true(value) ? "true" : "false"));
    else
        text_append(out, text_of("null"));
}

text compact_json(arena *memory, json_t *value) {
    text_builder out = {.memory = memory};
    append_value(&out, value);
    return text_built(&out);
}

text compact_entry(arena *memory, json_t *entry) {
    return json_is_string(entry) ? json_string_text(entry) : compact_json(memory, entry);
}

bool json_string_is(const json_t *value, const char *string) {
    return json_is_string(value) && text_equal(json_string_text(value), text_of(string));
}
