/* The grammar: lists, pipelines, compound commands and redirections. */
#include <string.h>

#include "approval/shell/parser.h"

static const char *const CLOSERS[] = {"then", "elif", "else", "fi", "do", "done", "}"};
/* Reserved in bash or zsh, and not read here. */
static const char *const UNREAD[] = {"case",   "esac", "select", "function", "coproc",    "let",
                                     "repeat", "in",   "]]",     "foreach",  "nocorrect", "!"};
static const char *const OPENERS[] = {"if", "for", "while", "until", "{", "[[", "time"};

/* An operator comes before those that it starts with. */
static const struct {
    const char *spelling;
    shell_redirection_kind kind;
} REDIRECTIONS[] = {
    {"<<<", SHELL_HERE},     {"<<-", SHELL_HERE},   {"<<", SHELL_HERE},   {"<&", SHELL_DUPLICATE},
    {">&", SHELL_DUPLICATE}, {"<", SHELL_READ},     {">>", SHELL_APPEND}, {">|", SHELL_WRITE},
    {">", SHELL_WRITE},      {"&>>", SHELL_APPEND}, {"&>", SHELL_WRITE},
};

static int parse_list(shell_node **out, parser *p);

static shell_node *new_node(const parser *p, shell_node_kind kind, const shell_node *children) {
    shell_node *node = arena_new(p->memory, shell_node, 1);
    *node = (shell_node){.kind = kind, .children = children};
    return node;
}

static void end_source(shell_node *node, const parser *p) {
    node->source.length = (size_t)(p->at - node->source.bytes);
}

static void skip_blanks(parser *p) {
    for (;;) {
        const char *start = p->at;
        p->at += parser_span(p, 0, " \t");
        /* With no blank on either side, a continuation could join two operators into one. */
        bool apart = p->at > p->line && strchr(" \t", p->at[-1]);
        if (apart || parser_word_ends(p, 0))
            parser_takes(p, "\\\n");
        if (p->at == start)
            break;
    }
    if (parser_sees(p, "#"))
        while (p->at < p->end && *p->at != '\n')
            p->at++;
}

static int skip_lines(parser *p) {
    for (skip_blanks(p); parser_sees(p, "\n"); skip_blanks(p)) {
        if (p->at > p->line && p->at[-1] == '\\')
            return parser_refuse(p, "a backslash that seems to continue a line, and does not");
        p->at++;
        TRY(parse_bodies(p));
    }
    return SAYSO_OK;
}

static bool sees_keyword(const parser *p, const char *keyword) {
    return parser_sees(p, keyword) && parser_word_ends(p, strlen(keyword));
}

static bool sees_any(const parser *p, const char *const *keywords, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (sees_keyword(p, keywords[i]))
            return true;
    return false;
}

static bool takes_keyword(parser *p, const char *keyword) {
    return sees_keyword(p, keyword) && parser_takes(p, keyword);
}

static int expect_keyword(parser *p, const char *keyword) {
    if (takes_keyword(p, keyword))
        return SAYSO_OK;
    return parser_refuse(p, arena_format(p->memory, "no `%s` where one is due", keyword));
}

static bool sees_process(const parser *p) {
    return parser_sees(p, "<(") || parser_sees(p, ">(");
}

static bool sees_word(const parser *p) {
    return !parser_word_ends(p, 0) || sees_process(p);
}

static bool sees_redirection(const parser *p) {
    char after_digits = parser_peek(p, parser_span(p, 0, DIGITS));
    return (after_digits == '<' || after_digits == '>' || parser_sees(p, "&>")) && !sees_process(p);
}

static int await_body(parser *p, shell_redirection *redirection, bool strips_tabs) {
    const shell_word *word = redirection->target;
    size_t length = strlen(word->text), quotes = word->source.length - length;
    bool whole = quotes == 0 || (quotes == 1 && word->source.bytes[0] == '\\') ||
                 (quotes == 2 && strchr("'\"", word->source.bytes[0]) &&
                  word->source.bytes[0] == word->source.bytes[length + 1]);
    if (!whole || length == 0 || word->text[0] == '-' ||
        strspn(word->text, NAME_BYTES "-.") != length)
        return parser_refuse(p, "an unusual here-document delimiter");
    arena_push(p->memory, &p->awaited,
               (awaited_body){redirection, word->text, quotes > 0, strips_tabs});
    return SAYSO_OK;
}

static int parse_redirection(const shell_redirection ***tail, parser *p) {
    size_t digits = parser_span(p, 0, DIGITS), form = 0;
    char descriptor = *(digits > 0 ? p->at : "");
    p->at += digits;
    /* zsh takes 12> for a word and a redirection, <1-5> for a pattern, and >! for an operator. */
    bool range = parser_sees(p, "<") && parser_peek(p, parser_span(p, 1, DIGITS "-")) == '>';
    while (!parser_takes(p, REDIRECTIONS[form].spelling))
        form++;
    if (digits > 1 || range || parser_sees(p, "!") || parser_sees(p, "#"))
        return parser_refuse(p, "a redirection that shells read differently");
    skip_blanks(p);
    if (!sees_word(p) || sees_redirection(p))
        return parser_refuse(p, "a redirection with no target");

    shell_word *target;
    TRY(parse_word(&target, p));
    shell_redirection *redirection = arena_new(p->memory, shell_redirection, 1);
    *redirection = (shell_redirection){
        .kind = REDIRECTIONS[form].kind, .descriptor = descriptor, .target = target};
    **tail = redirection;
    *tail = &redirection->next;
    if (redirection->kind == SHELL_DUPLICATE &&
        (target->source.length != 1 || !strchr(DIGITS "-", target->text[0])))
        return parser_refuse(p, "a >& or <& with no descriptor");
    if (redirection->kind == SHELL_HERE && strcmp(REDIRECTIONS[form].spelling, "<<<") != 0)
        return await_body(p, redirection, strcmp(REDIRECTIONS[form].spelling, "<<-") == 0);
    return SAYSO_OK;
}

static int parse_assignment(const shell_assignment ***tail, parser *p, const char *name) {
    shell_word *value;
    TRY(parse_word(&value, p));
    shell_assignment *assignment = arena_new(p->memory, shell_assignment, 1);
    *assignment = (shell_assignment){.name = name, .value = value};
    **tail = assignment;
    *tail = &assignment->next;
    return SAYSO_OK;
}

static const char *take_name(parser *p) {
    size_t length = parser_name_length(p);
    p->at += length;
    return memcpy(arena_new(p->memory, char, length + 1), p->at - length, length);
}

static bool sees_assignment(const parser *p) {
    size_t length = parser_name_length(p);
    return length > 0 && parser_peek(p, length) == '=';
}

static bool sees_reserved(const parser *p) {
    return sees_any(p, CLOSERS, COUNT_OF(CLOSERS)) || sees_any(p, UNREAD, COUNT_OF(UNREAD)) ||
           sees_any(p, OPENERS, COUNT_OF(OPENERS));
}

static int check_command_name(const parser *p, bool first) {
    size_t length = parser_name_length(p);
    parser after = *p;
    after.at += length;
    if (length > 0 && (parser_sees(&after, "[") || parser_sees(&after, "+=")))
        return parser_refuse(p, "an assignment to an array, or with +=");
    if (first && sees_keyword(p, "time")) {
        /* As a keyword it may stand before anything; only a plain command reads as its operand. */
        skip_blanks(&after);
        if (!parser_word_ends(&after, 0) && !sees_assignment(&after) && !sees_redirection(&after) &&
            !parser_sees(&after, "-"))
            return check_command_name(&after, false);
    }
    if (sees_reserved(p) || parser_sees(p, "{"))
        return parser_refuse(p, "a keyword that is out of place or not supported");
    return SAYSO_OK;
}

static int parse_simple(shell_node *node, parser *p) {
    const shell_assignment **assignments = &node->assignments;
    const shell_word **words = &node->words;
    const shell_redirection **redirections = &node->redirections;
    bool may_have_ended = false; /* sh reads &> as the end of a command, and then a redirection */
    for (; sees_redirection(p) || sees_word(p); skip_blanks(p)) {
        if (sees_redirection(p)) {
            may_have_ended |= parser_sees(p, "&>");
            TRY(parse_redirection(&redirections, p));
        } else if (may_have_ended) {
            return parser_refuse(p, "a word after &>");
        } else if (!node->words && sees_assignment(p)) {
            const char *name = take_name(p);
            p->at++;
            TRY(parse_assignment(&assignments, p, name));
        } else {
            if (!node->words)
                TRY(check_command_name(p, p->at == node->source.bytes));
            shell_word *word;
            TRY(parse_word(&word, p));
            if (word->source.bytes[0] == '{' && p->at[-1] == '}' && parser_span(p, 0, "<>"))
                return parser_refuse(p, "a redirection that sets a variable");
            *words = word;
            words = &word->next;
        }
        end_source(node, p);
    }
    return node->source.length ? SAYSO_OK : parser_refuse(p, "no command where one is due");
}

static bool is_test_operator(const shell_word *word, const char *operators, arena *memory) {
    return word->source.length <= 3 && strlen(word->text) == word->source.length &&
           strstr(operators, arena_format(memory, " %s ", word->text));
}

/* Whether the words from `word` to the last but one are `[!] -f a`, `[!] a == b` or `[!] a`. */
static bool is_test(const shell_word *word, size_t count, arena *memory) {
    static const char unary[] = " -d -e -f -h -n -r -s -w -x -z -L ";
    if (count > 1 && is_test_operator(word, " ! ", memory))
        word = word->next, count--;
    if (count == 2)
        return is_test_operator(word, unary, memory);
    if (count == 0 || count > 3 || strchr("-!", word->source.bytes[0]))
        return false;
    return count == 1 ||
           is_test_operator(word->next, " = == != -eq -ne -lt -le -gt -ge -nt -ot ", memory);
}

static int parse_test(shell_node *node, parser *p) {
    shell_word *last, *word;
    TRY(parse_word(&last, p));
    node->words = last;
    const shell_word *before_test = last;
    size_t count = 0;
    for (bool closed = false; !closed; last = word) {
        skip_blanks(p);
        closed = sees_keyword(p, "]]");
        bool joint = parser_takes(p, "&&") || parser_takes(p, "||");
        if (joint) {
            word = arena_new(p->memory, shell_word, 1);
            *word = (shell_word){.text = p->at[-1] == '&' ? "&&" : "||", .source = {p->at - 2, 2}};
        } else {
            TRY(parse_word(&word, p));
        }
        last->next = word;
        if (word->source.length > 0 && !closed && !joint)
            count++;
        else if (word->source.length > 0 && is_test(before_test->next, count, p->memory))
            before_test = word, count = 0;
        else
            return parser_refuse(p, "more than plain tests in [[ ... ]]");
    }
    return SAYSO_OK;
}

/* A list that is not empty, and the keyword after it if one is given. */
static int parse_child(const shell_node ***tail, parser *p, const char *closer) {
    shell_node *list;
    TRY(parse_list(&list, p));
    if (!list->children)
        return parser_refuse(p, "no command where one is due");
    **tail = list;
    *tail = &list->next;
    return closer ? expect_keyword(p, closer) : SAYSO_OK;
}

static int parse_if(shell_node *node, parser *p) {
    const shell_node **children = &node->children;
    do {
        TRY(parse_child(&children, p, "then"));
        TRY(parse_child(&children, p, NULL));
    } while (takes_keyword(p, "elif"));
    if (takes_keyword(p, "else"))
        TRY(parse_child(&children, p, NULL));
    return expect_keyword(p, "fi");
}

static int parse_while(shell_node *node, parser *p) {
    const shell_node **children = &node->children;
    TRY(parse_child(&children, p, "do"));
    return parse_child(&children, p, "done");
}

static int parse_for(shell_node *node, parser *p) {
    skip_blanks(p);
    const char *name = take_name(p);
    if (!*name || !parser_word_ends(p, 0))
        return parser_refuse(p, "a loop that is not `for NAME in`");
    skip_blanks(p);
    TRY(expect_keyword(p, "in"));
    const shell_assignment **assignments = &node->assignments;
    for (skip_blanks(p); !parser_word_ends(p, 0); skip_blanks(p))
        TRY(parse_assignment(&assignments, p, name));
    parser_takes(p, ";");
    TRY(skip_lines(p));
    TRY(expect_keyword(p, "do"));
    const shell_node **children = &node->children;
    return parse_child(&children, p, "done");
}

static int parse_group(shell_node *node, parser *p) {
    const shell_node **children = &node->children;
    return parse_child(&children, p, "}");
}

static int parse_subshell(shell_node *node, parser *p) {
    if (parser_sees(p, "("))
        return parser_refuse(p, "an arithmetic command");
    if (p->awaited.count > 0)
        return parser_refuse(p, "a subshell before the body of a here-document");
    const shell_node **children = &node->children;
    TRY(parse_child(&children, p, NULL));
    return parser_takes(p, ")") ? SAYSO_OK : parser_refuse(p, "no `)` where one is due");
}

static const struct {
    const char *keyword;
    shell_node_kind kind;
    int (*parse)(shell_node *, parser *);
} COMPOUNDS[] = {
    {"if", SHELL_IF, parse_if},          {"for", SHELL_FOR, parse_for},
    {"while", SHELL_WHILE, parse_while}, {"until", SHELL_WHILE, parse_while},
    {"{", SHELL_SEQUENCE, parse_group},
};

static int parse_form(shell_node *node, parser *p) {
    for (size_t i = 0; i < COUNT_OF(COMPOUNDS); i++) {
        if (takes_keyword(p, COMPOUNDS[i].keyword)) {
            node->kind = COMPOUNDS[i].kind;
            return COMPOUNDS[i].parse(node, p);
        }
    }
    if (parser_takes(p, "(")) {
        node->kind = SHELL_SUBSHELL;
        return parse_subshell(node, p);
    }
    return sees_keyword(p, "[[") ? parse_test(node, p) : parse_simple(node, p);
}

static int parse_command(shell_node **out, parser *p) {
    shell_node *node = *out = new_node(p, SHELL_SIMPLE, NULL);
    node->source.bytes = p->at;
    TRY(parse_form(node, p));
    const shell_redirection **redirections = &node->redirections;
    if (!node->source.length)
        end_source(node, p);
    for (skip_blanks(p); sees_redirection(p); skip_blanks(p)) {
        TRY(parse_redirection(&redirections, p));
        end_source(node, p);
    }
    if (node->words || node->assignments || node->redirections)
        arena_push(p->memory, &p->script->commands, node);
    return SAYSO_OK;
}

static int parse_pipeline(shell_node **out, parser *p) {
    bool negated = takes_keyword(p, "!");
    if (negated && parser_sees(p, "("))
        return parser_refuse(p, "a pattern that starts with !(");
    skip_blanks(p);
    shell_node *first, *next;
    TRY(parse_command(&first, p));
    for (shell_node *last = first; !parser_sees(p, "||") && parser_takes(p, "|"); last = next) {
        last->pipes_errors = parser_takes(p, "&");
        TRY(skip_lines(p));
        TRY(parse_command(&next, p));
        last->next = next;
    }
    *out = first->next ? new_node(p, SHELL_PIPELINE, first) : first;
    if (negated)
        *out = new_node(p, SHELL_NOT, *out);
    return SAYSO_OK;
}

static int parse_and_or(shell_node **out, parser *p) {
    shell_node *first, *next;
    TRY(parse_pipeline(&first, p));
    for (shell_node *last = first; parser_takes(p, "&&") || parser_takes(p, "||"); last = next) {
        shell_joint joint = p->at[-1] == '&' ? SHELL_AND : SHELL_OR;
        TRY(skip_lines(p));
        TRY(parse_pipeline(&next, p));
        next->joint = joint;
        last->next = next;
    }
    *out = first->next ? new_node(p, SHELL_SEQUENCE, first) : first;
    return SAYSO_OK;
}

static bool list_ends(const parser *p) {
    return p->at == p->end || parser_sees(p, ")") || sees_any(p, CLOSERS, COUNT_OF(CLOSERS));
}

static int parse_list(shell_node **out, parser *p) {
    if (++p->depth > SHELL_MAX_DEPTH)
        return parser_refuse(p, "too many levels of nesting");
    *out = new_node(p, SHELL_SEQUENCE, NULL);
    const shell_node **children = &(*out)->children;
    TRY(skip_lines(p));
    while (!list_ends(p)) {
        shell_node *item;
        TRY(parse_and_or(&item, p));
        if (parser_sees(p, ";&"))
            return parser_refuse(p, "a ;& outside a case");
        if (parser_takes(p, "&"))
            item = new_node(p, SHELL_SUBSHELL, item);
        else if (!parser_takes(p, ";") && !strchr("\n)", parser_peek(p, 0)))
            return parser_refuse(p, "no separator after a command");
        *children = item;
        children = &item->next;
        TRY(skip_lines(p));
    }
    p->depth--;
    return SAYSO_OK;
}

static int parse_whole(const shell_node **out, parser *p, const char *closer) {
    shell_node *list;
    TRY(parse_list(&list, p));
    if (*closer ? !parser_takes(p, closer) : p->at < p->end)
        return parser_refuse(p, "an unmatched parenthesis or keyword");
    if (p->awaited.count > 0)
        return parser_refuse(p, "a here-document with no body");
    *out = list;
    return SAYSO_OK;
}

int parse_substitution(const shell_node **out, parser *p, const char *closer) {
    parser inside = {p->memory, p->script, p->line, p->at, p->end, p->depth, true, {0}};
    TRY(parse_whole(out, &inside, closer));
    if (p->awaited.count > 0 && memchr(p->at, '\n', (size_t)(inside.at - p->at)))
        return parser_refuse(p, "a line break in a substitution before a here-document's body");
    p->at = inside.at;
    return SAYSO_OK;
}

int shell_parse(shell_script *out, arena *memory, text line) {
    *out = (shell_script){0};
    if (line.length > SHELL_MAX_BYTES)
        return error_invalid("The command is longer than %d bytes.", SHELL_MAX_BYTES);
    if (memchr(line.bytes, '\0', line.length))
        return error_invalid("The command has a NUL byte.");
    parser p = {memory, out, line.bytes, line.bytes, line.bytes + line.length, 0, false, {0}};
    return parse_whole(&out->root, &p, "");
}
