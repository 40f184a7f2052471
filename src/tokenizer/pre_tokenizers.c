/* Pre-tokenizers cut text into the words that a model spells. No word is empty. */
#include <string.h>

#include "tokenizer/component.h"
#include "tokenizer/unicode.h"

static void add_part(word_list *parts, arena *scratch, const char *start, const char *end) {
    if (start < end)
        arena_push(scratch, parts, (text){start, (size_t)(end - start)});
}

static int open_plain(opener *from) {
    return settings_read(from->settings, "{!}");
}

static void split_at_spaces(arena *scratch, text word, word_list *parts, bool isolate_punctuation) {
    const char *start = word.bytes;
    while (word.length) {
        const char *here = word.bytes;
        int32_t character = unicode_take(&word);
        bool isolated = isolate_punctuation && unicode_is_punctuation(character);
        if (!isolated && !unicode_is_space(character))
            continue;
        add_part(parts, scratch, start, here);
        if (isolated)
            add_part(parts, scratch, here, word.bytes);
        start = word.bytes;
    }
    add_part(parts, scratch, start, word.bytes);
}

static void split_whitespace(const void *state, arena *scratch, text word, word_list *parts) {
    (void)state;
    split_at_spaces(scratch, word, parts, false);
}

static void split_bert(const void *state, arena *scratch, text word, word_list *parts) {
    (void)state;
    split_at_spaces(scratch, word, parts, true);
}

typedef struct {
    int prepend, split;
} metaspace;

static int open_metaspace(opener *from) {
    metaspace *self = from->state = arena_new(from->memory, metaspace, 1);
    const char *mark, *mark_again, *scheme = "always";
    int prefix_allowed = self->split = true;
    TRY(settings_read(from->settings, "{s:s, s?s, s?s, s?b, s?b !}", "replacement", &mark,
                      "str_rep", &mark_again, "prepend_scheme", &scheme, "add_prefix_space",
                      &prefix_allowed, "split", &self->split));
    if (strcmp(mark, WORD_MARK) != 0)
        return error_unsupported("the replacement \"%s\"", mark);
    self->prepend = strcmp(scheme, "always") == 0;
    if (!self->prepend && strcmp(scheme, "never") != 0)
        return error_unsupported("the prepend_scheme \"%s\"", scheme);
    if (self->prepend && !prefix_allowed)
        return error_malformed("add_prefix_space contradicts prepend_scheme");
    return SAYSO_OK;
}

enum { MARK_BYTES = sizeof WORD_MARK - 1 };

/* The length of the space or word mark that non-empty `rest` starts with, or 0. */
static size_t boundary_length(text rest) {
    if (*rest.bytes == ' ')
        return 1;
    bool marked = rest.length >= MARK_BYTES && memcmp(rest.bytes, WORD_MARK, MARK_BYTES) == 0;
    return marked ? MARK_BYTES : 0;
}

static char *put_mark(char *end) {
    return (char *)memcpy(end, WORD_MARK, MARK_BYTES) + MARK_BYTES;
}

static void split_metaspace(const void *state, arena *scratch, text word, word_list *parts) {
    const metaspace *self = state;
    char *start = arena_new(scratch, char, (word.length + 1) * MARK_BYTES), *end = start;
    if (self->prepend && !boundary_length(word))
        end = put_mark(end);
    while (word.length) {
        size_t boundary = boundary_length(word);
        if (boundary && self->split) {
            add_part(parts, scratch, start, end);
            start = end;
        }
        if (boundary)
            end = put_mark(end);
        else
            *end++ = *word.bytes;
        word = text_after(word, boundary ? boundary : 1);
    }
    add_part(parts, scratch, start, end);
}

static const component *const rows[] = {
    &(const component){"WhitespaceSplit", .open = open_plain, .split = split_whitespace},
    &(const component){"BertPreTokenizer", .open = open_plain, .split = split_bert},
    &(const component){"Metaspace", .open = open_metaspace, .split = split_metaspace},
    NULL,
};

const stage pre_tokenizer_stage = {"pre_tokenizer", "pretokenizers", rows};
