#include "rubric.h"

#include <string.h>

#include "memory.h"

const char *const rubric_type_names[RUBRIC_TYPE_COUNT] = {
    [RUBRIC_CHOICE] = "choice", [RUBRIC_SCORE] = "score", [RUBRIC_BOOLEAN] = "boolean"};

static json_t *labels_of(rubric_type type, json_t *criteria) {
    if (type == RUBRIC_BOOLEAN)
        return json_pack("[ss]", "false", "true");
    json_t *labels = json_array(), *description;
    const char *label;
    json_object_foreach(criteria, label, description) {
        json_array_append_new(labels, json_string(label));
    }
    for (size_t level = 0; level < json_array_size(criteria); level++)
        json_array_append_new(labels, json_sprintf("%zu", level));
    return labels;
}

static json_t *add(rubric_list *list, const char *id, rubric_type type, json_t *criteria) {
    rubric *added = new_array(rubric, 1);
    *added = (rubric){allocated(strdup(id)), type, json_incref(criteria), labels_of(type, criteria),
                      list->count};
    list->items = allocated(reallocarray(list->items, list->count + 1, sizeof(rubric *)));
    list->items[list->count++] = added;
    return json_integer((json_int_t)added->number);
}

const rubric *rubric_intern(rubric_list *list, const char *id, const json_t *question) {
    const char *name = json_string_value(json_object_get(question, "type"));
    rubric_type type = 0;
    while (type < RUBRIC_TYPE_COUNT && !(name && strcmp(name, rubric_type_names[type]) == 0))
        type++;
    if (type == RUBRIC_TYPE_COUNT)
        return NULL;
    json_t *criteria = json_object_get(question, "criteria");
    json_t *identity = json_pack("[ss O?]", id, name, criteria);
    char *key = allocated(json_dumps(identity, JSON_COMPACT | JSON_SORT_KEYS));
    if (!list->numbers)
        list->numbers = json_object();
    if (!json_object_get(list->numbers, key))
        json_object_set_new(list->numbers, key, add(list, id, type, criteria));
    const rubric *found = list->items[json_integer_value(json_object_get(list->numbers, key))];
    free(key);
    json_decref(identity);
    return found;
}

void rubric_list_free(rubric_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]->id);
        json_decref(list->items[i]->criteria);
        json_decref(list->items[i]->labels);
        free(list->items[i]);
    }
    free(list->items);
    json_decref(list->numbers);
}

size_t rubric_size(const rubric *asked) {
    return json_array_size(asked->labels);
}

const char *rubric_label(const rubric *asked, size_t option) {
    return json_string_value(json_array_get(asked->labels, option));
}

size_t rubric_option(const rubric *asked, const char *label) {
    size_t option = 0;
    while (option < rubric_size(asked) && strcmp(rubric_label(asked, option), label) != 0)
        option++;
    return option;
}
