#include "approval/effects/review.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { SHOWN_CHARACTERS = 100, SENTENCE_BYTES = 2048 };

void doubt(review *r) {
    r->doubts++;
}

void doubt_if(review *r, bool condition) {
    r->doubts += condition;
}

void hazard(review *r, risk_level risk, const char *format, ...) {
    size_t rank = 0;
    while (rank < r->finding_count && r->findings[rank].risk >= risk)
        rank++;
    if (rank == MAX_FINDINGS)
        return;
    char sentence[SENTENCE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(sentence, sizeof sentence, format, values);
    va_end(values);
    for (size_t i = 0; i < rank; i++)
        if (strcmp(r->findings[i].sentence, sentence) == 0)
            return;
    r->finding_count += r->finding_count < MAX_FINDINGS;
    memmove(&r->findings[rank + 1], &r->findings[rank],
            (r->finding_count - 1 - rank) * sizeof *r->findings);
    r->findings[rank] = (effects_finding){risk, copy_of(r, text_of(sentence))};
}

const char *shown(const review *r, const char *untrusted) {
    text_builder safe = {.memory = r->memory};
    text rest = {untrusted, strnlen(untrusted, (size_t)SHOWN_CHARACTERS * 4 + 1)};
    for (int count = 0; rest.length > 0 && count < SHOWN_CHARACTERS; count++) {
        const char *start = rest.bytes;
        int32_t character = text_take_character(&rest);
        bool printable = character != 0xFFFD &&
                         !strchr("C", *utf8proc_category_string(character)) &&
                         character != 0x2028 && character != 0x2029;
        text_append(&safe, printable ? (text){start, (size_t)(rest.bytes - start)} : text_of("?"));
    }
    text_append(&safe, text_of(rest.length > 0 ? "..." : ""));
    return text_built(&safe).bytes;
}

bool afford(review *r, long *budget, size_t cost) {
    if (*budget >= 0)
        *budget -= (long)cost;
    doubt_if(r, *budget < 0);
    return *budget >= 0;
}

bool afford_words(review *r, size_t count) {
    if (afford(r, &r->word_budget, count))
        return true;
    hazard(r, RISK_HIGH, "Has more than %d words and options, too many to check.", WORD_BUDGET);
    return false;
}

const char *copy_of(const review *r, text piece) {
    return memcpy(arena_new(r->memory, char, piece.length + 1), piece.bytes, piece.length);
}
