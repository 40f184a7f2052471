/* Opens an image, and runs text through its stages. */
#include "tokenizer/tokenizer.h"

#include <string.h>

#include "tokenizer/frame.h"
#include "tokenizer/unicode.h"
#include "tokenizer/vocabulary.h"

typedef struct {
    const component *row;
    void *state;
} step;

typedef struct {
    step *items;
    size_t count, capacity;
} step_list;

struct tokenizer {
    arena memory; /* which holds this struct too */
    text image;
    step_list steps; /* the normalizers, then the pre-tokenizers, then the model */
    size_t normalizer_count;
    frame templates;
};

static int open_component(void *context, const component *row, json_t *settings) {
    tokenizer *self = context;
    json_object_del(settings, "type");
    opener from = {.memory = &self->memory, .image = self->image, .settings = settings};
    TRY(row->open(&from));
    arena_push(&self->memory, &self->steps, (step){row, from.state});
    return SAYSO_OK;
}

static int open_stages(tokenizer *self, json_t *file) {
    const char *version = "1.0";
    json_t *part;
    TRY(settings_read(file, "{s?s, s?o, s?o, s?o, s?o !}", "version", &version,
                      normalizer_stage.key, &part, pre_tokenizer_stage.key, &part, model_stage.key,
                      &part, "post_processor", &part));
    if (strcmp(version, "1.0") != 0)
        return error_unsupported("version \"%s\"", version);
    TRY(stage_visit(&normalizer_stage, file, open_component, self));
    self->normalizer_count = self->steps.count;
    TRY(stage_visit(&pre_tokenizer_stage, file, open_component, self));
    TRY(stage_visit(&model_stage, file, open_component, self));
    return frame_read(&self->templates, &self->memory, file);
}

int tokenizer_open(tokenizer **out, text image) {
    arena memory = {0};
    tokenizer *self = arena_new(&memory, tokenizer, 1);
    *self = (tokenizer){.memory = memory, .image = image};
    size_t start = image.length;
    while (start && image.bytes[start - 1])
        start--;
    text settings = text_after(image, start);
    json_t *file = json_loadb(settings.bytes, settings.length, 0, NULL);
    int status = open_stages(self, file);
    json_decref(file);
    if (status == SAYSO_OK)
        *out = self;
    else
        tokenizer_free(self);
    return status;
}

void tokenizer_free(tokenizer *self) {
    if (!self)
        return;
    for (size_t i = 0; i < self->steps.count; i++)
        if (self->steps.items[i].row->close)
            self->steps.items[i].row->close(self->steps.items[i].state);
    arena memory = self->memory;
    arena_free(&memory);
}

static const step *model_of(const tokenizer *self) {
    return &self->steps.items[self->steps.count - 1];
}

static word_list words_of(arena *scratch, const tokenizer *self, text input) {
    const step *next = self->steps.items;
    for (size_t i = 0; i < self->normalizer_count; i++, next++)
        if (input.length)
            input = next->row->normalize(next->state, scratch, input);
    word_list words = {0};
    if (input.length)
        arena_push(scratch, &words, input);
    for (; next < model_of(self); next++) {
        word_list parts = {0};
        for (size_t i = 0; i < words.count; i++)
            next->row->split(next->state, scratch, words.items[i], &parts);
        words = parts;
    }
    return words;
}

void tokenizer_encode(token_list *tokens, arena *memory, const tokenizer *self, text input) {
    arena scratch = {0};
    word_list words = words_of(&scratch, self, input);

    /* A model writes at most one token for each byte. */
    token_list found = {0};
    for (size_t i = 0; i < words.count; i++)
        found.capacity += words.items[i].length;
    found.items = arena_new(&scratch, int32_t, found.capacity);
    model_of(self)->row->encode(model_of(self)->state, &scratch, words, &found);

    tokens->items = arena_reserve(memory, tokens->items, &tokens->capacity,
                                  tokens->count + found.count, sizeof(int32_t));
    memcpy(tokens->items + tokens->count, found.items, found.count * sizeof(int32_t));
    tokens->count += found.count;
    arena_free(&scratch);
}

token_list tokenizer_frame(arena *memory, const tokenizer *self, const token_list *first,
                           const token_list *second) {
    return frame_fill(memory, &self->templates, first, second);
}

bool tokenizer_starts_word(const tokenizer *self, int32_t id) {
    return vocabulary_starts_word(model_of(self)->state, id);
}

bool tokenizer_is_unknown(const tokenizer *self, int32_t id) {
    const vocabulary *pieces = model_of(self)->state;
    return id == pieces->unknown_id;
}
