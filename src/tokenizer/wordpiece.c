/* Spells each word from the left with the longest pieces, or else as one unknown token. */
#include <string.h>

#include "tokenizer/unicode.h"
#include "tokenizer/vocabulary.h"

#define PREFIX_KEY "continuing_subword_prefix"

typedef struct {
    vocabulary pieces;
    trie_unit continuation; /* the node that the prefix leads to */
    int max_characters;
} wordpiece;

static bool is_too_long(const wordpiece *model, text word) {
    if (word.length <= (size_t)model->max_characters)
        return false;
    for (int i = 0; i < model->max_characters && word.length; i++)
        unicode_take(&word);
    return word.length > 0;
}

static bool spell(const wordpiece *model, text word, token_list *tokens) {
    const trie_unit *trie = model->pieces.trie;
    size_t count = tokens->count;
    for (trie_unit node = trie[0]; word.length; node = model->continuation) {
        size_t longest = 0;
        for (size_t i = 0; i < word.length && node != TRIE_NO_NODE; i++) {
            node = trie_child(trie, node, word.bytes[i]);
            if (node & TRIE_ENDS_PIECE) {
                longest = i + 1;
                tokens->items[count] = trie_id(trie, node);
            }
        }
        if (!longest)
            return false;
        word = text_after(word, longest);
        count++;
    }
    tokens->count = count;
    return true;
}

static void encode(const void *state, arena *scratch, word_list words, token_list *tokens) {
    (void)scratch;
    const wordpiece *model = state;
    for (size_t i = 0; i < words.count; i++)
        if (is_too_long(model, words.items[i]) || !spell(model, words.items[i], tokens))
            tokens->items[tokens->count++] = model->pieces.unknown_id;
}

static int pack_wordpiece(packer *into, json_t *settings) {
    json_t *entries, *id;
    const char *unknown;
    vocabulary_source source = {.unknown_id = -1};
    TRY(settings_read(settings, "{s:o, s:s, s:s%}", "vocab", &entries, "unk_token", &unknown,
                      PREFIX_KEY, &source.prefix.bytes, &source.prefix.length));
    source.count = json_object_size(entries);
    trie_piece *piece = source.pieces = arena_new(into->image.memory, trie_piece, source.count);
    const char *spelling;
    json_object_foreach(entries, spelling, id) {
        if (!json_is_integer(id) || (size_t)json_integer_value(id) >= source.count)
            return error_malformed("the id of \"%s\" is not below the vocabulary's size", spelling);
        *piece = (trie_piece){text_of(spelling), (int32_t)json_integer_value(id)};
        if (strcmp(spelling, unknown) == 0)
            source.unknown_id = piece->id;
        piece++;
    }
    return vocabulary_pack(into, settings, source);
}

static int open_wordpiece(opener *from) {
    wordpiece *model = from->state = arena_new(from->memory, wordpiece, 1);
    json_t *packed;
    const char *unknown, *prefix;
    TRY(settings_read(from->settings, "{s:o, s:s, s:s, s:i !}", "vocab", &packed, "unk_token",
                      &unknown, PREFIX_KEY, &prefix, "max_input_chars_per_word",
                      &model->max_characters));
    if (model->max_characters < 0)
        return error_malformed("max_input_chars_per_word is negative");
    model->pieces = vocabulary_at(from->image, packed);
    model->continuation = model->pieces.trie[0];
    for (; *prefix && model->continuation != TRIE_NO_NODE; prefix++)
        model->continuation = trie_child(model->pieces.trie, model->continuation, *prefix);
    return SAYSO_OK;
}

const component wordpiece_model = {"WordPiece", pack_wordpiece, open_wordpiece, .encode = encode};
