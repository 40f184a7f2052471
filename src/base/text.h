/* UTF-8 with a length, because evidence may hold U+0000. */
#ifndef SAYSO_BASE_TEXT_H
#define SAYSO_BASE_TEXT_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    const char *bytes;
    size_t length;
} text;

/* Start one as `{.memory = memory}`. */
typedef struct {
    arena *memory;
    char *bytes;
    size_t length, capacity;
} text_builder;

text text_of(const char *string);
bool text_equal(text a, text b);

/* The length that JavaScript would give. */
size_t text_utf16_length(text rest);

/* Without the ASCII white space at either end. */
text text_trimmed(text piece);

text text_without_byte_order_mark(text whole);

/* A copy, followed by a NUL. */
char *text_copy(arena *memory, text piece);

void text_append(text_builder *builder, text piece);
void text_append_character(text_builder *builder, int32_t character);
/* What has been appended so far, followed by a NUL. */
text text_built(const text_builder *builder);

/* The two texts with `between` between them. */
text text_join(arena *memory, text first, const char *between, text second);

/* Takes the first code point off non-empty text. An invalid byte reads as U+FFFD. */
int32_t text_take_character(text *rest);

#endif
