#include "tokenizer/component.h"

#include <stdarg.h>
#include <string.h>

static int visit_node(const stage *self, json_t *node, component_visitor *visit, void *context) {
    const char *type = json_string_value(json_object_get(node, "type"));
    if (!type)
        return error_malformed("the %s has no type", self->key);
    if (self->sequence_key && strcmp(type, "Sequence") == 0) {
        json_t *members;
        TRY(settings_read(node, "{s:s, s:o !}", "type", &type, self->sequence_key, &members));
        if (!json_is_array(members))
            return error_malformed("\"%s\" is not a list", self->sequence_key);
        for (size_t i = 0; i < json_array_size(members); i++)
            TRY(visit_node(self, json_array_get(members, i), visit, context));
        return SAYSO_OK;
    }
    for (const component *const *row = self->rows; *row; row++) {
        if (strcmp(type, (*row)->type) != 0)
            continue;
        if (visit(context, *row, node) == SAYSO_OK)
            return SAYSO_OK;
        return error_malformed("in the %s %s, %s", (*row)->type, self->key, sayso_last_error());
    }
    return error_unsupported("the %s \"%s\"", self->key, type);
}

int stage_visit(const stage *self, json_t *file, component_visitor *visit, void *context) {
    json_t *node = json_object_get(file, self->key);
    bool left_out = self->sequence_key && (!node || json_is_null(node));
    return left_out ? SAYSO_OK : visit_node(self, node, visit, context);
}

int settings_read(json_t *settings, const char *format, ...) {
    json_error_t error;
    va_list arguments;
    va_start(arguments, format);
    int failed = json_vunpack_ex(settings, &error, 0, format, arguments);
    va_end(arguments);
    return failed ? error_malformed("a setting is wrong or not supported (%s)", error.text)
                  : SAYSO_OK;
}

void section_add(packer *into, json_t *settings, const char *key, text contents) {
    static const char padding[8];
    text_append(&into->image, (text){padding, -into->image.length % sizeof padding});
    json_t *place = json_pack("[II]", (json_int_t)into->image.length, (json_int_t)contents.length);
    text_append(&into->image, contents);
    json_object_set_new(settings, key, place);
}

text section_at(text image, const json_t *place) {
    return (text){image.bytes + json_integer_value(json_array_get(place, 0)),
                  (size_t)json_integer_value(json_array_get(place, 1))};
}
