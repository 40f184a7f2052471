/* What every model keeps about its pieces. A model's state starts with one of these. */
#ifndef SAYSO_TOKENIZER_VOCABULARY_H
#define SAYSO_TOKENIZER_VOCABULARY_H

#include "tokenizer/component.h"
#include "tokenizer/trie.h"

typedef struct {
    const trie_unit *trie; /* without the special tokens, so that no text can spell one */
    text word_starts;      /* a bit for each id */
    int32_t unknown_id;
} vocabulary;

/* The file's vocabulary. */
typedef struct {
    trie_piece *pieces; /* their ids are below `count` */
    size_t count;
    int32_t unknown_id;
    text prefix;
    bool prefix_starts_word; /* or else it continues one */
} vocabulary_source;

/* Replaces "vocab" in `settings`, and uses up `source.pieces`. */
int vocabulary_pack(packer *into, json_t *settings, vocabulary_source source);
vocabulary vocabulary_at(text image, const json_t *packed);

bool vocabulary_starts_word(const vocabulary *self, int32_t id);

#endif
