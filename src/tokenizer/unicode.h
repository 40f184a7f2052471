/* Characters, classed as the `tokenizers` package classes them. */
#ifndef SAYSO_TOKENIZER_UNICODE_H
#define SAYSO_TOKENIZER_UNICODE_H

#include <stdint.h>

#include "base/text.h"

/* text_take_character, without a call for ASCII. */
static inline int32_t unicode_take(text *rest) {
    if ((unsigned char)*rest->bytes >= 0x80)
        return text_take_character(rest);
    rest->length--;
    return *rest->bytes++;
}

/* What has been taken off `whole` to leave `rest`. */
static inline text text_before(text whole, text rest) {
    return (text){whole.bytes, whole.length - rest.length};
}

static inline text text_after(text whole, size_t skipped) {
    return (text){whole.bytes + skipped, whole.length - skipped};
}

/* Takes the first extended grapheme cluster off non-empty text. */
text unicode_take_cluster(text *rest);

void unicode_append_lowercase(text_builder *builder, int32_t character);

bool unicode_is_space(int32_t character);
bool unicode_is_control(int32_t character);     /* also format and private-use characters */
bool unicode_is_punctuation(int32_t character); /* also every ASCII symbol */
bool unicode_is_nonspacing_mark(int32_t character);
bool unicode_is_ideograph(int32_t character);

#endif
