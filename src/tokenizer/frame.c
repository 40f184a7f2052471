#include "tokenizer/frame.h"

#include <string.h>

enum { FIRST_SEQUENCE = -1, SECOND_SEQUENCE = -2 };

static int add_special(token_list *template, arena *memory, json_t *specials, const char *name) {
    json_t *ids = json_object_get(json_object_get(specials, name), "ids");
    if (!json_is_array(ids))
        return error_malformed("the post_processor does not define \"%s\"", name);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        int id;
        if (json_unpack(json_array_get(ids, i), "i", &id) != 0 || id < 0)
            return error_malformed("the post_processor has a bad id for \"%s\"", name);
        arena_push(memory, template, id);
    }
    return SAYSO_OK;
}

/* `sequences` names those that the template must hold, once each. */
static int read_template(token_list *template, arena *memory, json_t *parts, json_t *specials,
                         const char *sequences) {
    size_t uses[2] = {0};
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const char *special = NULL, *sequence = "";
        TRY(settings_read(json_array_get(parts, i), "{s?{s:s}, s?{s:s} !}", "SpecialToken", "id",
                          &special, "Sequence", "id", &sequence));
        if (special) {
            TRY(add_special(template, memory, specials, special));
        } else if (strlen(sequence) == 1 && strchr(sequences, *sequence)) {
            uses[*sequence == 'B']++;
            arena_push(memory, template, *sequence == 'B' ? SECOND_SEQUENCE : FIRST_SEQUENCE);
        } else {
            return error_malformed("a template names the sequence \"%s\"", sequence);
        }
    }
    if (uses[0] != 1 || uses[1] != strlen(sequences) - 1)
        return error_unsupported("%s", "a template that drops or repeats a sequence");
    return SAYSO_OK;
}

int frame_read(frame *out, arena *memory, json_t *file) {
    json_t *settings = json_object_get(file, "post_processor"), *single, *pair, *specials;
    const char *type = json_string_value(json_object_get(settings, "type"));
    if (!type || strcmp(type, "TemplateProcessing") != 0)
        return error_unsupported("the post_processor \"%s\"", type ? type : "null");
    TRY(settings_read(settings, "{s:s, s:o, s:o, s:o !}", "type", &type, "single", &single, "pair",
                      &pair, "special_tokens", &specials));
    TRY(read_template(&out->single, memory, single, specials, "A"));
    return read_template(&out->pair, memory, pair, specials, "AB");
}

token_list frame_fill(arena *memory, const frame *self, const token_list *first,
                      const token_list *second) {
    const token_list *template = second ? &self->pair : &self->single;
    token_list framed = {.capacity = template->count + first->count + (second ? second->count : 0)};
    framed.items = arena_new(memory, int32_t, framed.capacity);
    for (size_t i = 0; i < template->count; i++) {
        int32_t id = template->items[i];
        const token_list *sequence = second && id == SECOND_SEQUENCE ? second : first;
        token_list part = id < 0 ? *sequence : (token_list){.items = &id, .count = 1};
        for (size_t k = 0; k < part.count; k++)
            framed.items[framed.count++] = part.items[k];
    }
    return framed;
}
