/* The stages of a tokenizer. Each kind of normalizer, pre-tokenizer and model is a table row.
 *
 * An image is the tokenizer.json with its bulky values moved out into sections: compiling calls a
 * row's `pack` to move them, and opening calls its `open` on the JSON that is left. */
#ifndef SAYSO_TOKENIZER_COMPONENT_H
#define SAYSO_TOKENIZER_COMPONENT_H

#include <jansson.h>

#include "tokenizer/tokenizer.h"

typedef struct {
    text *items;
    size_t count, capacity;
} word_list;

typedef struct {
    text_builder image;     /* its arena lasts until the image is copied out */
    token_list special_ids; /* which no text may produce */
} packer;

/* What a row is opened from, and what it leaves. */
typedef struct {
    arena *memory;
    text image;
    json_t *settings; /* without "type" */
    void *state;
} opener;

typedef struct {
    const char *type;
    int (*pack)(packer *into, json_t *settings); /* may be NULL */
    int (*open)(opener *from);
    void (*close)(void *state); /* may be NULL */
    union {
        text (*normalize)(const void *state, arena *scratch, text input);
        void (*split)(const void *state, arena *scratch, text word, word_list *parts);
        /* `tokens` has room for one token for each byte. */
        void (*encode)(const void *state, arena *scratch, word_list words, token_list *tokens);
    };
} component;

/* What a stage may be. */
typedef struct {
    const char *key;              /* in the file */
    const char *sequence_key;     /* in a "Sequence" of them; NULL if there must be exactly one */
    const component *const *rows; /* ends with NULL */
} stage;

extern const stage normalizer_stage, pre_tokenizer_stage, model_stage;
extern const component precompiled_normalizer, bert_normalizer, unigram_model, wordpiece_model;

/* Calls `visit` on each of the stage's components in the file, in order. */
typedef int component_visitor(void *context, const component *row, json_t *settings);
int stage_visit(const stage *self, json_t *file, component_visitor *visit, void *context);

/* json_unpack, with its complaint as our error. End a format with "!" to refuse other settings. */
int settings_read(json_t *settings, const char *format, ...);

/* These describe a fault; tokenizer_compile adds the path and the remedy. */
#define error_malformed(...) error_unavailable(REASON_TRANSPORT, __VA_ARGS__)
#define error_unsupported(format, ...) error_malformed(format " is not supported", __VA_ARGS__)

/* Adds 8-byte aligned contents to the image, and sets `key` to their place. */
void section_add(packer *into, json_t *settings, const char *key, text contents);
text section_at(text image, const json_t *place);

/* What Metaspace writes for a space, and so what begins a word in a Unigram vocabulary. */
#define WORD_MARK "\u2581"

#endif
