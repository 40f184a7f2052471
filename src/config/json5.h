/* A JSON5 reader whose values remember where they were written. Its messages never quote a value,
 * since any of them may be a secret. */
#ifndef SAYSO_CONFIG_JSON5_H
#define SAYSO_CONFIG_JSON5_H

#include <jansson.h>

#include "base/text.h"

typedef enum {
    JSON5_NULL,
    JSON5_BOOLEAN,
    JSON5_NUMBER,
    JSON5_STRING,
    JSON5_ARRAY,
    JSON5_OBJECT,
} json5_kind;

typedef struct json5 json5;

typedef struct {
    const json5 *parent; /* NULL for the whole document */
    text key;            /* in an object; followed by a NUL */
    size_t index;        /* in an array */
} json5_place;

struct json5 {
    json5_kind kind;
    json5_place place;
    const char *file;
    size_t line;       /* of its key, if it has one */
    size_t start, end; /* the bytes of the value in the file */

    bool boolean;
    double number;
    text string; /* followed by a NUL */
    struct {
        json5 **items;
        size_t count, capacity;
    } children; /* in the order written; of two members with one key, the later */
    struct {
        struct json5_slot *items;
        size_t count;
    } by_key;
};

/* `file` names the source in messages, and must last as long as the values. */
int json5_parse(json5 **out, arena *memory, const char *file, text source);

/* NULL if `object` is NULL, is not an object, or lacks the key. */
json5 *json5_member(const json5 *object, text key);

/* After children were appended to an object: drops the hidden ones, and lets json5_member see the
 * new ones. */
void json5_index(json5 *object, arena *memory);

/* Such as `agents.entries.support` or `rules[2].tool`. It is "" for the whole document. */
const char *json5_path(arena *memory, const json5 *value);

/* A new value. Infinity and NaN become null, as in JSON.stringify. */
json_t *json5_to_json(const json5 *value);

#endif
