/* A strict parser for command lines. It takes the common part of bash, zsh and sh, and refuses the
 * rest, along with whatever those shells would split differently. It expands and runs nothing.
 *
 *     shell_script script;
 *     if (shell_parse(&script, &memory, text_of("make && git push")) != SAYSO_OK)
 *         return puts(sayso_last_error());
 *     for (size_t i = 0; i < script.commands.count; i++)
 *         for (const shell_word *word = script.commands.items[i]->words; word; word = word->next)
 *             puts(word->text);
 */
#ifndef SAYSO_APPROVAL_SHELL_H
#define SAYSO_APPROVAL_SHELL_H

#include "base/text.h"

enum { SHELL_MAX_BYTES = 1 << 20, SHELL_MAX_DEPTH = 32, SHELL_MAX_PARTS = 20000 };

typedef struct shell_node shell_node;

typedef enum {
    SHELL_LITERAL,
    SHELL_VARIABLE, /* $name or ${name} */
    SHELL_DERIVED,  /* a value made from a variable, such as ${name%.c} */
    SHELL_FORMULA,  /* arithmetic, where a variable's value may itself be evaluated */
    SHELL_OUTPUT,   /* $(commands) or `commands` */
    SHELL_PROCESS,  /* <(commands) or >(commands) */
} shell_piece_kind;

typedef struct shell_piece {
    shell_piece_kind kind;
    bool quoted;
    text value; /* the literal, the variable's name, or the source of the formula or commands */
    const shell_node *commands;
    const struct shell_piece *next;
} shell_piece;

typedef struct shell_word {
    const char *text; /* with quoting resolved; computed pieces stay as written */
    text source;
    bool computed; /* some piece is not a literal */
    bool pattern;  /* the shell may expand an unquoted wildcard, brace, ~ or leading = in it */
    const shell_piece *pieces;
    const struct shell_word *next;
} shell_word;

typedef struct shell_assignment {
    const char *name;
    const shell_word *value;
    const struct shell_assignment *next;
} shell_assignment;

typedef enum {
    SHELL_READ,
    SHELL_WRITE,
    SHELL_APPEND,
    SHELL_DUPLICATE, /* the target is a descriptor, or - */
    SHELL_HERE,      /* the target is the text of a here-document or here-string */
} shell_redirection_kind;

typedef struct shell_redirection {
    shell_redirection_kind kind;
    char descriptor; /* the digit before the operator, or NUL */
    const shell_word *target;
    const struct shell_redirection *next;
} shell_redirection;

typedef enum {
    SHELL_SIMPLE,   /* [[ ... ]] is one too, with its operators as words */
    SHELL_SEQUENCE, /* each child runs after the one before, as its `joint` says */
    SHELL_PIPELINE,
    SHELL_NOT,
    SHELL_SUBSHELL, /* in parentheses, or in the background */
    SHELL_IF,       /* conditions and branches by turns, then perhaps the else branch */
    SHELL_WHILE,    /* while or until: the condition, then the body */
    SHELL_FOR,      /* one assignment for each word of its list; the child is the body */
} shell_node_kind;

typedef enum { SHELL_THEN, SHELL_AND, SHELL_OR } shell_joint;

struct shell_node {
    shell_node_kind kind;
    shell_joint joint;
    bool pipes_errors; /* |& follows it */
    text source;       /* of a command; a here-document's body may come after its end */
    const shell_assignment *assignments;
    const shell_word *words;
    const shell_redirection *redirections;
    const shell_node *children, *next;
};

typedef struct {
    const shell_node *root;
    /* Every simple command at any depth, substitutions included. A compound command that assigns
     * or redirects is here too, with no words, so the list holds all that the line does. */
    struct {
        const shell_node **items;
        size_t count, capacity;
    } commands;
    size_t parts; /* its words and expansions, of which it may have SHELL_MAX_PARTS */
} shell_script;

/* The script lives in `memory` and points into `line`. A refusal is SAYSO_INVALID, and its message
 * names the cause and the place. Time and memory are linear in the line's length. */
int shell_parse(shell_script *out, arena *memory, text line);

#endif
