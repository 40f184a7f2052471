#include "approval/shell/parser.h"

#include <string.h>

bool parser_sees(const parser *p, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (parser_peek(p, i) != prefix[i])
            return false;
    return true;
}

bool parser_takes(parser *p, const char *prefix) {
    if (!parser_sees(p, prefix))
        return false;
    p->at += strlen(prefix);
    return true;
}

bool parser_word_ends(const parser *p, size_t ahead) {
    char next = parser_peek(p, ahead);
    if (next == '\\' && parser_peek(p, ahead + 1) == '\n')
        return strchr(" \t", parser_peek(p, ahead + 2)) != NULL;
    return strchr(" \t\n;&|<>()", next) != NULL;
}

size_t parser_span(const parser *p, size_t ahead, const char *set) {
    while (parser_peek(p, ahead) && strchr(set, parser_peek(p, ahead)))
        ahead++;
    return ahead;
}

size_t parser_name_length(const parser *p) {
    return strchr(DIGITS, parser_peek(p, 0)) ? 0 : parser_span(p, 0, NAME_BYTES);
}
