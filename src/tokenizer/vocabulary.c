#include "tokenizer/vocabulary.h"

/* Bounds the work at each position of a text, and the depth of the trie. */
enum { MAX_PIECE_BYTES = 1024 };

static bool starts_with(text whole, text prefix) {
    return whole.length >= prefix.length && text_equal((text){whole.bytes, prefix.length}, prefix);
}

static bool *find_specials(const packer *into, const vocabulary_source *source) {
    bool *special = arena_new(into->image.memory, bool, source->count);
    special[source->unknown_id] = true;
    for (size_t i = 0; i < into->special_ids.count; i++)
        if ((size_t)into->special_ids.items[i] < source->count)
            special[into->special_ids.items[i]] = true;
    return special;
}

int vocabulary_pack(packer *into, json_t *settings, vocabulary_source source) {
    if ((size_t)source.unknown_id >= source.count)
        return error_malformed("the unknown token is not in the vocabulary");
    const bool *special = find_specials(into, &source);
    size_t bitmap_bytes = source.count / 8 + 1, kept = 0;
    uint8_t *word_starts = arena_new(into->image.memory, uint8_t, bitmap_bytes);
    for (size_t i = 0; i < source.count; i++) {
        trie_piece piece = source.pieces[i];
        if (piece.spelling.length > MAX_PIECE_BYTES)
            return error_unsupported("a piece of more than %d bytes", MAX_PIECE_BYTES);
        bool prefixed = source.prefix.length && starts_with(piece.spelling, source.prefix);
        word_starts[piece.id / 8] |= (prefixed == source.prefix_starts_word) << piece.id % 8;
        if (piece.spelling.length && !special[piece.id])
            source.pieces[kept++] = piece;
    }
    text trie;
    if (!trie_build(&trie, into->image.memory, source.pieces, kept))
        return error_unsupported("a vocabulary as large as this (%zu pieces)", source.count);
    json_t *packed = json_pack("{s:i}", "unknown_id", source.unknown_id);
    section_add(into, packed, "word_starts", (text){(char *)word_starts, bitmap_bytes});
    section_add(into, packed, "trie", trie);
    json_object_set_new(settings, "vocab", packed);
    return SAYSO_OK;
}

vocabulary vocabulary_at(text image, const json_t *packed) {
    return (vocabulary){
        .trie = (const trie_unit *)section_at(image, json_object_get(packed, "trie")).bytes,
        .word_starts = section_at(image, json_object_get(packed, "word_starts")),
        .unknown_id = (int32_t)json_integer_value(json_object_get(packed, "unknown_id")),
    };
}

bool vocabulary_starts_word(const vocabulary *self, int32_t id) {
    return (size_t)id / 8 < self->word_starts.length &&
           self->word_starts.bytes[id / 8] >> id % 8 & 1;
}

static const component *const rows[] = {&unigram_model, &wordpiece_model, NULL};

const stage model_stage = {"model", NULL, rows};
