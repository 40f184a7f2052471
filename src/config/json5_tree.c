/* Finding, naming and converting the values that json5.c reads. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config/json5.h"

struct json5_slot {
    text key;
    size_t position;
    json5 *value;
};

static int compare_keys(const void *left, const void *right) {
    text a = ((const struct json5_slot *)left)->key, b = ((const struct json5_slot *)right)->key;
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.bytes, b.bytes, a.length);
}

static int compare_keys_then_latest(const void *left, const void *right) {
    const struct json5_slot *a = left, *b = right;
    int order = compare_keys(a, b);
    return order ? order : (a->position < b->position) - (a->position > b->position);
}

void json5_index(json5 *object, arena *memory) {
    json5 **children = object->children.items;
    size_t count = object->children.count, kept = 0;
    struct json5_slot *slots = arena_new(memory, struct json5_slot, count);
    for (size_t i = 0; i < count; i++)
        slots[i] = (struct json5_slot){children[i]->place.key, i, children[i]};
    qsort(slots, count, sizeof *slots, compare_keys_then_latest);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && text_equal(slots[kept - 1].key, slots[i].key))
            children[slots[i].position] = NULL;
        else
            slots[kept++] = slots[i];
    }
    object->by_key.items = slots;
    object->by_key.count = kept;
    object->children.count = 0;
    for (size_t i = 0; i < count; i++)
        if (children[i])
            children[object->children.count++] = children[i];
}

json5 *json5_member(const json5 *object, text key) {
    if (!object || object->by_key.count == 0)
        return NULL;
    const struct json5_slot *found = bsearch(&(struct json5_slot){.key = key}, object->by_key.items,
                                             object->by_key.count, sizeof *found, compare_keys);
    return found ? found->value : NULL;
}

const char *json5_path(arena *memory, const json5 *value) {
    const json5_place *place = &value->place;
    if (!place->parent)
        return "";
    const char *above = json5_path(memory, place->parent);
    return place->key.bytes
               ? arena_format(memory, "%s%s%.80s", above, *above ? "." : "", place->key.bytes)
               : arena_format(memory, "%s[%zu]", above, place->index);
}

json_t *json5_to_json(const json5 *value) {
    if (value->kind == JSON5_STRING)
        return json_stringn(value->string.bytes, value->string.length);
    if (value->kind == JSON5_BOOLEAN)
        return json_boolean(value->boolean);
    if (value->kind == JSON5_NUMBER && isfinite(value->number))
        return json_real(value->number);
    if (value->kind != JSON5_ARRAY && value->kind != JSON5_OBJECT)
        return json_null();
    json_t *container = value->kind == JSON5_ARRAY ? json_array() : json_object();
    for (size_t i = 0; i < value->children.count; i++) {
        const json5 *child = value->children.items[i];
        if (value->kind == JSON5_ARRAY)
            json_array_append_new(container, json5_to_json(child));
        else
            json_object_setn_new(container, child->place.key.bytes, child->place.key.length,
                                 json5_to_json(child));
    }
    return container;
}
