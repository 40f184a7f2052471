/* The table of normalizers, and the short ones. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "tokenizer/component.h"
#include "tokenizer/unicode.h"

typedef struct {
    int left, right;
} strip_sides;

static int open_strip(opener *from) {
    strip_sides *sides = from->state = arena_new(from->memory, strip_sides, 1);
    return settings_read(from->settings, "{s:b, s:b !}", "strip_left", &sides->left, "strip_right",
                         &sides->right);
}

static text strip(const void *state, arena *scratch, text input) {
    (void)scratch;
    const strip_sides *sides = state;
    for (text rest = input; sides->left && rest.length && unicode_is_space(unicode_take(&rest));)
        input = rest;
    while (sides->right && input.length) {
        size_t start = input.length - 1;
        while (start && (input.bytes[start] & 0xC0) == 0x80)
            start--;
        text last = text_after(input, start);
        if (!unicode_is_space(unicode_take(&last)) || last.length)
            break;
        input.length = start;
    }
    return input;
}

typedef struct {
    pcre2_code *pattern;
    text content;
} replacement;

/* The package's expressions are Oniguruma's. These mean the same to PCRE2, and take linear time. */
static bool is_known_expression(const char *expression) {
    static const char *const known[] = {" {2,}", " +"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(expression, known[i]) == 0)
            return true;
    return false;
}

static int open_replace(opener *from) {
    const char *expression = NULL, *literal = "", *content;
    TRY(settings_read(from->settings, "{s:{s?s, s?s !}, s:s !}", "pattern", "Regex", &expression,
                      "String", &literal, "content", &content));
    const char *pattern = expression ? expression : literal;
    replacement *self = from->state = arena_new(from->memory, replacement, 1);
    self->content = text_of(arena_format(from->memory, "%s", content));
    int error;
    PCRE2_SIZE position;
    if (expression ? is_known_expression(expression) : *literal)
        self->pattern = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                      expression ? 0 : PCRE2_LITERAL, &error, &position, NULL);
    if (!self->pattern)
        return error_unsupported("the pattern \"%s\"", pattern);
    pcre2_jit_compile(self->pattern, PCRE2_JIT_COMPLETE);
    return SAYSO_OK;
}

static void close_replace(void *state) {
    pcre2_code_free(((replacement *)state)->pattern);
}

static text replace(const void *state, arena *scratch, text input) {
    const replacement *self = state;
    uint32_t options =
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_LITERAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    /* If the output does not fit, the first call gives the size that it needs. */
    for (PCRE2_SIZE size = input.length + 1;;) {
        char *output = arena_new(scratch, char, size);
        if (pcre2_substitute(self->pattern, (PCRE2_SPTR)input.bytes, input.length, 0, options, NULL,
                             NULL, (PCRE2_SPTR)self->content.bytes, self->content.length,
                             (PCRE2_UCHAR *)output, &size) >= 0)
            return (text){output, size};
    }
}

static const component *const rows[] = {
    &(const component){"Strip", .open = open_strip, .normalize = strip},
    &(const component){"Replace", .open = open_replace, .close = close_replace,
                       .normalize = replace},
    &precompiled_normalizer,
    &bert_normalizer,
    NULL,
};

const stage normalizer_stage = {"normalizer", "normalizers", rows};
