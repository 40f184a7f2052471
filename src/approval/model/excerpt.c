#include "approval/model/excerpt.h"

#include "contract/chat.h"
#include "contract/compact.h"

/* Costs are in ASCII characters. */
enum { TOKEN_COST = 4 };

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* A character's whole cost falls on its first byte. Four bytes of UTF-8 are two UTF-16 units. */
static size_t byte_cost(char byte) {
    unsigned char value = (unsigned char)byte;
    if (value < 0x80)
        return 1;
    return continues_character(byte) ? 0 : value < 0xF0 ? TOKEN_COST : 2 * TOKEN_COST;
}

static size_t tokens_of(text line) {
    size_t cost = 0;
    for (size_t i = 0; i < line.length; i++)
        cost += byte_cost(line.bytes[i]);
    return (cost + TOKEN_COST - 1) / TOKEN_COST;
}

static text head_of(text line, size_t room) {
    size_t end = 0;
    while (end < line.length && byte_cost(line.bytes[end]) <= room)
        room -= byte_cost(line.bytes[end++]);
    return (text){line.bytes, end};
}

static text tail_of(text line, size_t room) {
    size_t start = line.length;
    while (start > 0 && byte_cost(line.bytes[start - 1]) <= room)
        room -= byte_cost(line.bytes[--start]);
    while (start < line.length && continues_character(line.bytes[start]))
        start++;
    return (text){line.bytes + start, line.length - start};
}

excerpt excerpt_of_json(arena *memory, json_t *value, size_t budget) {
    static const char marker[] = " [... middle cut out ...] ";
    text_builder escaped = {.memory = memory};
    chat_append_inert(&escaped, compact_json(memory, value));
    text line = text_built(&escaped);
    bool is_clipped = tokens_of(line) > budget;
    if (is_clipped) {
        size_t room = budget * TOKEN_COST, marker_cost = sizeof marker - 1;
        room = room > marker_cost ? room - marker_cost : 0;
        line = text_join(memory, head_of(line, room - room / 2), marker, tail_of(line, room / 2));
    }
    return (excerpt){line, tokens_of(line), is_clipped};
}

excerpt excerpt_of_text(arena *memory, text words, size_t budget) {
    /* Of a huge text only the ends can be shown. Twice what fits is kept, to be clipped below. */
    size_t kept = 2 * budget * TOKEN_COST;
    if (words.length > 2 * kept)
        words = text_join(memory, (text){words.bytes, kept}, "",
                          (text){words.bytes + words.length - kept, kept});
    json_t *string = json_stringn_nocheck(words.length ? words.bytes : "", words.length);
    excerpt shown = excerpt_of_json(memory, string, budget);
    json_decref(string);
    return shown;
}
