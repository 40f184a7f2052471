/* From a tokenizer.json to an image: the sections, a NUL, and then the remaining JSON. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "tokenizer/frame.h"

static int find_special_ids(packer *into, json_t *file) {
    arena *memory = into->image.memory;
    json_t *added = json_object_get(file, "added_tokens");
    if (added && !json_is_array(added))
        return error_malformed("\"added_tokens\" is not a list");
    for (size_t i = 0; i < json_array_size(added); i++) {
        const char *content;
        int id, special;
        TRY(settings_read(json_array_get(added, i), "{s:i, s:s, s:b}", "id", &id, "content",
                          &content, "special", &special));
        if (!special)
            return error_unsupported("the added token \"%s\", which is not special,", content);
        arena_push(memory, &into->special_ids, id);
    }
    frame templates = {0};
    TRY(frame_read(&templates, memory, file));
    for (size_t i = 0; i < templates.single.count; i++)
        arena_push(memory, &into->special_ids, templates.single.items[i]);
    for (size_t i = 0; i < templates.pair.count; i++)
        arena_push(memory, &into->special_ids, templates.pair.items[i]);
    return SAYSO_OK;
}

static int pack_component(void *into, const component *row, json_t *settings) {
    return row->pack ? row->pack(into, settings) : SAYSO_OK;
}

static int pack_file(packer *into, json_t *file) {
    static const stage *const stages[] = {&normalizer_stage, &pre_tokenizer_stage, &model_stage};
    /* Evidence is never cut or padded, and ids are never turned back into text. */
    static const char *const unused[] = {"added_tokens", "truncation", "padding", "decoder"};
    TRY(find_special_ids(into, file));
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        TRY(stage_visit(stages[i], file, pack_component, into));
    for (size_t i = 0; i < COUNT_OF(unused); i++)
        json_object_del(file, unused[i]);
    size_t length = json_dumpb(file, NULL, 0, JSON_COMPACT);
    char *settings = arena_new(into->image.memory, char, 1 + length);
    json_dumpb(file, settings + 1, length, JSON_COMPACT);
    text_append(&into->image, (text){settings, 1 + length});

    /* Opening checks every setting. */
    tokenizer *trial;
    TRY(tokenizer_open(&trial, text_built(&into->image)));
    tokenizer_free(trial);
    return SAYSO_OK;
}

int tokenizer_compile(text *image, arena *memory, const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return files_error("read", path);
    json_error_t error;
    json_t *file = json_loadf(stream, 0, &error);
    fclose(stream);

    arena scratch = {0};
    packer packed = {.image.memory = &scratch};
    int status = file ? pack_file(&packed, file)
                      : error_malformed("it is not JSON (%s, on line %d)", error.text, error.line);
    json_decref(file);
    if (status == SAYSO_OK) {
        size_t size = packed.image.length;
        *image = (text){memcpy(arena_alloc(memory, size, 1), packed.image.bytes, size), size};
    } else {
        status = error_malformed("Cannot use the tokenizer %s: %s. Download the model again if the "
                                 "file is damaged, or choose another model.",
                                 path, sayso_last_error());
    }
    arena_free(&scratch);
    return status;
}
