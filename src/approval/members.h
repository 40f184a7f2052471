/* Members of JSON objects that others wrote, where any may be missing or of another type. */
#ifndef SAYSO_APPROVAL_MEMBERS_H
#define SAYSO_APPROVAL_MEMBERS_H

#include <string.h>

#include "contract/compact.h"

/* NULL unless it is a string without U+0000, which would hide the rest of it. */
static inline const char *member_string(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    const char *string = json_string_value(value);
    return string && strlen(string) == json_string_length(value) ? string : NULL;
}

static inline bool member_is(const json_t *object, const char *key, const char *string) {
    return json_string_is(json_object_get(object, key), string);
}

static inline bool member_is_true(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

#endif
