#include "tokenizer/unicode.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "tokenizer/unicode_ranges.h"

static int compare_with_range(const void *key, const void *item) {
    int32_t character = *(const int32_t *)key;
    const character_range *range = item;
    return (character > range->last) - (character < range->first);
}

#define WITHIN(ranges, character)                                                                  \
    ((character) >= (ranges)[0].first &&                                                           \
     bsearch(&(character), ranges, COUNT_OF(ranges), sizeof(character_range), compare_with_range))

/* A character that clusters in Unicode 15, utf8proc 2.8's version, as this one does in 17. Newer
 * rules for Indic conjuncts and emoji are left to utf8proc: they change ids only when the joined
 * character is itself normalized, and is followed by a single two-byte mark. */
static int32_t cluster_stand_in(int32_t character) {
    enum { LETTER = 'a', CONTROL = 0x01, EXTENDER = 0x0300, PREPENDED = 0x0600 };
    if (character == 0x113D1)
        return PREPENDED;
    if (character == 0x11A3A)
        return LETTER;
    if (utf8proc_category(character) != UTF8PROC_CATEGORY_CN)
        return character;
    if (WITHIN(recent_extenders, character))
        return EXTENDER;
    return WITHIN(reserved_controls, character) ? CONTROL : character;
}

text unicode_take_cluster(text *rest) {
    text whole = *rest;
    int32_t state = 0, previous = cluster_stand_in(unicode_take(rest));
    for (text ahead = *rest; ahead.length; *rest = ahead) {
        int32_t next = cluster_stand_in(unicode_take(&ahead));
        if (utf8proc_grapheme_break_stateful(previous, next, &state))
            break;
        previous = next;
    }
    return text_before(whole, *rest);
}

void unicode_append_lowercase(text_builder *builder, int32_t character) {
    /* The one capital that becomes two characters, then capitals that Unicode 16 gave to old
     * letters, which vocabularies hold. */
    static const struct {
        int32_t capital;
        const char *small;
    } exceptions[] = {{0x0130, "i\u0307"}, {0xA7CB, "\u0264"}, {0xA7DC, "\u019B"}};
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (character == exceptions[i].capital) {
            text_append(builder, text_of(exceptions[i].small));
            return;
        }
    }
    text_append_character(builder, utf8proc_tolower(character));
}

bool unicode_is_space(int32_t character) {
    if (character <= 0x85)
        return character == ' ' || (character >= '\t' && character <= '\r') || character == 0x85;
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

bool unicode_is_control(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CO ||
           WITHIN(formats, character);
}

bool unicode_is_punctuation(int32_t character) {
    if (character >= 0x80)
        return WITHIN(punctuation, character);
    bool letter = (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
    bool digit = character >= '0' && character <= '9';
    return character > ' ' && character <= '~' && !letter && !digit;
}

bool unicode_is_nonspacing_mark(int32_t character) {
    return WITHIN(nonspacing_marks, character);
}

bool unicode_is_ideograph(int32_t character) {
    return WITHIN(ideographs, character);
}
