#include "support/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

text json_text(arena *memory, const char *format, ...) {
    char *formatted;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&formatted, format, values);
    va_end(values);
    require(length >= 0);
    for (char *quote = formatted; (quote = strchr(quote, '\''));)
        *quote = '"';
    text copy = text_of(arena_format(memory, "%s", formatted));
    free(formatted);
    return copy;
}

const char *repeated(arena *memory, const char *piece, size_t count) {
    text_builder out = {.memory = memory};
    while (count-- > 0)
        text_append(&out, text_of(piece));
    return text_built(&out).bytes;
}
