/* Which embedder a text needs. */
#ifndef SAYSO_MODELS_AUTO_LANGUAGE_H
#define SAYSO_MODELS_AUTO_LANGUAGE_H

#include "tokenizer/tokenizer.h"

/* Counts over any number of texts. Start from zeros. */
typedef struct {
    size_t latin_letters, other_letters, words, word_pieces, english_words, foreign_words;
    bool has_sentence;
} language_signs;

void language_observe(language_signs *signs, arena *memory, const tokenizer *english, text sample);
bool language_is_foreign(const language_signs *signs);

#endif
