#include "models/auto/language.h"

#include "base/pattern.h"

void language_observe(language_signs *signs, arena *memory, const tokenizer *english, text sample) {
    static pattern other_script = PATTERN("[^\\P{L}\\p{Latin}]+");
    /* Identifiers, paths and names in capitals say nothing about the language around them. */
    static pattern plain_word = PATTERN("(?-i)(?<![^\\s¿¡(\"'])\\p{Latin}\\p{Ll}{0,40}+"
                                        "(?=[.,;:!?)\"]{0,3}(?:\\s|$)|['’])");
    static pattern english_word =
        PATTERN("^(?:the|and|of|to|for|with|that|this|it|are|my|you|your|not|have|from|what|how|"
                "can|please|by|at|on|i)$");
    text found;
    for (text rest = sample; pattern_next(&found, &other_script, &rest);)
        for (; found.length > 0; text_take_character(&found))
            signs->other_letters++;
    token_list pieces = {0};
    for (text rest = sample; pattern_next(&found, &plain_word, &rest);) {
        pieces.count = 0;
        tokenizer_encode(&pieces, memory, english, found);
        signs->words++;
        signs->word_pieces += pieces.count;
        signs->latin_letters += found.length;
        signs->english_words += pattern_matches(&english_word, found);
    }
}

/* The English vocabulary spells other languages in many pieces. So it does jargon, which the little
 * English words around it give away. */
bool language_is_foreign(const language_signs *signs) {
    if (signs->other_letters * 4 > signs->latin_letters)
        return true;
    return signs->words >= 2 && signs->word_pieces * 10 > signs->words * 14 &&
           signs->english_words * 8 < signs->words;
}
