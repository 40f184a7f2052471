/* BERT's normalizer: its four steps, done in one pass over the text. */
#include <utf8proc.h>

#include "tokenizer/component.h"
#include "tokenizer/unicode.h"

enum { MAX_DECOMPOSITION = 4 };

typedef struct {
    int clean, space_ideographs, strip_accents, lowercase;
} bert_steps;

static void append_cased(text_builder *output, const bert_steps *steps, int32_t character) {
    (steps->lowercase ? unicode_append_lowercase : text_append_character)(output, character);
}

/* Full NFD would also sort the few combining marks that are not dropped. That could matter only to
 * a vocabulary that spells two different ones. */
static void append_unaccented(text_builder *output, const bert_steps *steps, int32_t character) {
    int32_t parts[MAX_DECOMPOSITION];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(character, parts, MAX_DECOMPOSITION, UTF8PROC_DECOMPOSE, NULL);
    for (utf8proc_ssize_t i = 0; i < count && i < MAX_DECOMPOSITION; i++)
        if (!unicode_is_nonspacing_mark(parts[i]))
            append_cased(output, steps, parts[i]);
}

static void append_character(text_builder *output, const bert_steps *steps, int32_t character) {
    if (steps->clean) {
        bool layout = character == '\t' || character == '\n' || character == '\r';
        if (character == 0xFFFD || (unicode_is_control(character) && !layout))
            return;
        if (unicode_is_space(character))
            character = ' ';
    }
    text margin = {" ", steps->space_ideographs && unicode_is_ideograph(character)};
    text_append(output, margin);
    (steps->strip_accents ? append_unaccented : append_cased)(output, steps, character);
    text_append(output, margin);
}

static text normalize(const void *state, arena *scratch, text input) {
    const bert_steps *steps = state;
    text_builder output = {.memory = scratch};
    while (input.length) {
        /* Printable ASCII needs only lowering. */
        size_t run = 0, start = output.length;
        while (run < input.length && input.bytes[run] >= ' ' && input.bytes[run] <= '~')
            run++;
        text_append(&output, (text){input.bytes, run});
        for (size_t i = start; steps->lowercase && i < output.length; i++)
            output.bytes[i] |= output.bytes[i] >= 'A' && output.bytes[i] <= 'Z' ? 0x20 : 0;
        input = text_after(input, run);
        if (input.length)
            append_character(&output, steps, unicode_take(&input));
    }
    return text_built(&output);
}

static int open_steps(opener *from) {
    bert_steps *steps = from->state = arena_new(from->memory, bert_steps, 1);
    json_t *strip_accents = json_null();
    TRY(settings_read(from->settings, "{s:b, s:b, s?o, s:b !}", "clean_text", &steps->clean,
                      "handle_chinese_chars", &steps->space_ideographs, "strip_accents",
                      &strip_accents, "lowercase", &steps->lowercase));
    steps->strip_accents = steps->lowercase;
    return json_is_null(strip_accents) ? SAYSO_OK
                                       : settings_read(strip_accents, "b", &steps->strip_accents);
}

const component bert_normalizer = {"BertNormalizer", .open = open_steps, .normalize = normalize};
