#include "models/auto/language.h"

#include "base/pattern.h"

enum { SENTENCE_WORDS = 6 };

void language_observe(language_signs *signs, arena *memory, const tokenizer *english, text sample) {
    static pattern other_script = PATTERN("[^\\P{L}\\p{Latin}]{2,}");
    /* Identifiers, paths and names in capitals say nothing about the language around them. */
    static pattern plain_word = PATTERN("(?-i)(?<![^\\s¿¡(\"'’])\\p{Latin}\\p{Ll}{0,40}+"
                                        "(?=[.,;:!?)\"]{0,3}(?:\\s|$)|['’])");
    static pattern english_word =
        PATTERN("^(?:the|and|of|to|for|with|that|this|it|are|my|you|your|not|have|from|what|how|"
                "can|please|by|at|on|i)$");
    /* Accents, and little words of other languages that are no words of English. */
    static pattern foreign_word = PATTERN(
        "[^\\x00-\\x7F]|^(?:el|los|las|una?|que|por|para|del|mi|es|muy|pero|como|donde|quiero|"
        "gracias|"
        "hola|les?|des|une|est|et|je|pas|mon|vous|pour|avec|dans|sur|qui|ne|merci|bonjour|der|das|"
        "und|ist|ich|nicht|eine?|meine?|mit|wie|wo|zu|auf|bitte|danke|kann|il|di|che|non|sono|mio|"
        "vorrei|grazie|meu|minha|uma|quero|obrigad[oa]|het|een|ik|niet|mijn|waar|voor|och|jag|inte|"
        "og|jeg|ikke|nie|jest|bir|ve|bu|saya|tidak|yang|dan|ang|ng|kwa|ja|ei)$");
    text found;
    for (text rest = sample; pattern_next(&found, &other_script, &rest);)
        signs->other_letters += text_utf16_length(found);
    token_list pieces = {0};
    const size_t earlier_words = signs->words;
    for (text rest = sample; pattern_next(&found, &plain_word, &rest); signs->words++) {
        tokenizer_encode(&pieces, memory, english, found);
        signs->latin_letters += found.length;
        signs->english_words += pattern_matches(&english_word, found);
        signs->foreign_words += pattern_matches(&foreign_word, found);
    }
    signs->word_pieces += pieces.count;
    signs->has_sentence |= signs->words - earlier_words >= SENTENCE_WORDS;
}

/* The English vocabulary spells other languages in many pieces. So it does jargon and names, and
 * that alone counts only in a whole sentence with no little English word. */
bool language_is_foreign(const language_signs *signs) {
    const size_t words = signs->words, pieces = signs->word_pieces;
    if (signs->other_letters * 4 > signs->latin_letters)
        return true;
    if (signs->foreign_words > signs->english_words && signs->foreign_words * 8 >= words)
        return pieces * 5 > words * 6 || signs->foreign_words > 1;
    return signs->has_sentence && signs->english_words * 20 < words && pieces > words * 2;
}
