/* What the grammar (commands.c) and the reader of words (words.c) share. */
#ifndef SAYSO_APPROVAL_SHELL_PARSER_H
#define SAYSO_APPROVAL_SHELL_PARSER_H

#include "approval/shell/shell.h"

#define DIGITS "0123456789"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* A here-document whose body starts after the next newline. */
typedef struct {
    shell_redirection *redirection;
    const char *delimiter;
    bool quoted, strips_tabs;
} awaited_body;

typedef struct {
    arena *memory;
    shell_script *script;
    const char *line, *at, *end;
    int depth;
    bool substituting;
    struct {
        awaited_body *items;
        size_t count, capacity;
    } awaited;
} parser;

/* The byte `ahead` places on, or NUL past the end. */
static inline char parser_peek(const parser *p, size_t ahead) {
    return *(ahead < (size_t)(p->end - p->at) ? p->at + ahead : "");
}

bool parser_sees(const parser *p, const char *prefix);
bool parser_takes(parser *p, const char *prefix);
/* Whether the byte `ahead` places on ends an unquoted word. */
bool parser_word_ends(const parser *p, size_t ahead);
/* The place of the first byte from `ahead` on that is not in `set`. */
size_t parser_span(const parser *p, size_t ahead, const char *set);
size_t parser_name_length(const parser *p);

#define parser_refuse(p, cause)                                                                    \
    error_invalid("The command has %s at byte %td.", cause, (p)->at - (p)->line + 1)

/* The commands from here to `closer`, which is ")", or "" for the end. */
int parse_substitution(const shell_node **out, parser *p, const char *closer);

/* The word is empty where none starts. */
int parse_word(shell_word **out, parser *p);

/* Reads the bodies of the awaited here-documents. */
int parse_bodies(parser *p);

#endif
