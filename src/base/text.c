#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

text text_of(const char *string) {
    return (text){string, strlen(string)};
}

bool text_equal(text a, text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

size_t text_utf16_length(text rest) {
    size_t units = 0;
    while (rest.length > 0)
        units += text_take_character(&rest) > 0xFFFF ? 2 : 1;
    return units;
}

text text_trimmed(text piece) {
    while (piece.length > 0 && is_space(piece.bytes[0]))
        piece = (text){piece.bytes + 1, piece.length - 1};
    while (piece.length > 0 && is_space(piece.bytes[piece.length - 1]))
        piece.length--;
    return piece;
}

text text_without_byte_order_mark(text whole) {
    text rest = whole;
    return rest.length > 0 && text_take_character(&rest) == 0xFEFF ? rest : whole;
}

char *text_copy(arena *memory, text piece) {
    return memcpy(arena_new(memory, char, piece.length + 1), piece.bytes, piece.length);
}

void text_append(text_builder *builder, text piece) {
    if (piece.length == 0)
        return;
    builder->bytes = arena_reserve(builder->memory, builder->bytes, &builder->capacity,
                                   builder->length + piece.length + 1, 1);
    memcpy(builder->bytes + builder->length, piece.bytes, piece.length);
    builder->length += piece.length;
    builder->bytes[builder->length] = '\0';
}

void text_append_character(text_builder *builder, int32_t character) {
    utf8proc_uint8_t bytes[4];
    text_append(builder, (text){(char *)bytes, (size_t)utf8proc_encode_char(character, bytes)});
}

text text_built(const text_builder *builder) {
    return (text){builder->bytes ? builder->bytes : "", builder->length};
}

text text_join(arena *memory, text first, const char *between, text second) {
    text_builder joined = {.memory = memory};
    text_append(&joined, first);
    text_append(&joined, text_of(between));
    text_append(&joined, second);
    return text_built(&joined);
}

int32_t text_take_character(text *rest) {
    utf8proc_int32_t character;
    utf8proc_ssize_t width = utf8proc_iterate((const utf8proc_uint8_t *)rest->bytes,
                                              (utf8proc_ssize_t)rest->length, &character);
    if (width < 0) {
        character = 0xFFFD;
        width = 1;
    }
    rest->bytes += width;
    rest->length -= (size_t)width;
    return character;
}
