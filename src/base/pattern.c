#include "base/pattern.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static pcre2_code *compiled(pattern *expression) {
    void *code = expression->compiled;
    if (code)
        return code;
    int error;
    PCRE2_SIZE offset;
    pcre2_code *made = pcre2_compile((PCRE2_SPTR)expression->source, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS, &error, &offset, NULL);
    if (!made) {
        fprintf(stderr, "sayso: cannot compile the pattern %s\n", expression->source);
        abort();
    }
    pcre2_jit_compile(made, PCRE2_JIT_COMPLETE);
    if (atomic_compare_exchange_strong(&expression->compiled, &code, made))
        return made;
    pcre2_code_free(made);
    return code;
}

static PCRE2_SPTR bytes_of(text subject) {
    return (PCRE2_SPTR)(subject.bytes ? subject.bytes : "");
}

bool pattern_find(text *found, pattern *expression, text subject) {
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    bool matched = pcre2_match(compiled(expression), bytes_of(subject), subject.length, 0,
                               PCRE2_NO_UTF_CHECK, match, NULL) >= 0;
    if (matched) {
        const PCRE2_SIZE *span = pcre2_get_ovector_pointer(match);
        *found = (text){(const char *)bytes_of(subject) + span[0], span[1] - span[0]};
    }
    pcre2_match_data_free(match);
    return matched;
}

bool pattern_matches(pattern *expression, text subject) {
    text found;
    return pattern_find(&found, expression, subject);
}

bool pattern_next(text *found, pattern *expression, text *rest) {
    if (!pattern_find(found, expression, *rest))
        return false;
    const char *end = found->bytes + found->length;
    *rest = (text){end, rest->length - (size_t)(end - rest->bytes)};
    return true;
}

text pattern_replace(arena *memory, pattern *expression, text subject, const char *replacement) {
    const uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH |
                             PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_NO_UTF_CHECK;
    PCRE2_SIZE size = subject.length + 64;
    for (;;) {
        char *out = arena_new(memory, char, size);
        int result = pcre2_substitute(compiled(expression), bytes_of(subject), subject.length, 0,
                                      options, NULL, NULL, (PCRE2_SPTR)replacement,
                                      PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)out, &size);
        if (result != PCRE2_ERROR_NOMEMORY)
            return result < 0 ? subject : (text){out, size};
    }
}
