/* Quoting, expansions and here-documents. */
#include <string.h>

#include "approval/shell/parser.h"

typedef struct {
    shell_word *word;
    const shell_piece **tail;
    text_builder spelling;
} word_builder;

static word_builder start_word(const parser *p) {
    shell_word *word = arena_new(p->memory, shell_word, 1);
    word->source.bytes = p->at;
    return (word_builder){word, &word->pieces, {.memory = p->memory}};
}

static shell_word *finish_word(const word_builder *builder, const parser *p) {
    builder->word->text = text_built(&builder->spelling).bytes;
    builder->word->source.length = (size_t)(p->at - builder->word->source.bytes);
    return builder->word;
}

static text since(const parser *p, const char *start) {
    return (text){start, (size_t)(p->at - start)};
}

static void add_piece(word_builder *builder, shell_piece piece, text spelling) {
    shell_piece *added = arena_new(builder->spelling.memory, shell_piece, 1);
    *added = piece;
    *builder->tail = added;
    builder->tail = &added->next;
    builder->word->computed |= piece.kind != SHELL_LITERAL;
    text_append(&builder->spelling, spelling);
}

static void add_literal(word_builder *builder, text value, bool quoted) {
    add_piece(builder, (shell_piece){.value = value, .quoted = quoted}, value);
}

/* Takes one byte, and then all up to the next of `stops`. */
static text take_run(parser *p, const char *stops) {
    const char *start = p->at++;
    while (!strchr(stops, parser_peek(p, 0)))
        p->at++;
    return since(p, start);
}

static int parse_single_quotes(word_builder *builder, parser *p) {
    const char *close = memchr(p->at, '\'', (size_t)(p->end - p->at));
    if (!close)
        return parser_refuse(p, "an unclosed quote");
    add_literal(builder, (text){p->at, (size_t)(close - p->at)}, true);
    p->at = close + 1;
    return SAYSO_OK;
}

/* $'...'. Numeric escapes only serve to hide text, and sh ends the string at an escaped quote. */
static int parse_c_string(word_builder *builder, parser *p) {
    static const char letters[] = "abefnrtv\\\"", meanings[] = "\a\b\033\f\n\r\t\v\\\"";
    add_literal(builder, text_of(""), true);
    while (!parser_takes(p, "'")) {
        if (p->at == p->end)
            return parser_refuse(p, "an unclosed quote");
        if (!parser_takes(p, "\\")) {
            add_literal(builder, take_run(p, "\\'"), true);
            continue;
        }
        const char *letter = memchr(letters, parser_peek(p, 0), sizeof letters - 1);
        if (!letter)
            return parser_refuse(p, "an unusual escape in $'...'");
        add_literal(builder, (text){&meanings[letter - letters], 1}, true);
        p->at++;
    }
    return SAYSO_OK;
}

/* Numbers and names, joined by + - * / or %, in any parentheses. */
static int parse_formula(shell_piece *piece, parser *p) {
    const char *start = p->at;
    size_t open = 0;
    for (bool more = true; more; p->at += more) {
        for (; parser_sees(p, " ") || parser_sees(p, "("); p->at++)
            open += *p->at == '(';
        size_t sign = parser_sees(p, "$") || parser_sees(p, "-");
        size_t length = parser_span(p, sign, NAME_BYTES);
        if (length == sign)
            return parser_refuse(p, "more than plain arithmetic in $((...))");
        for (p->at += length; parser_sees(p, " ") || (open > 0 && parser_sees(p, ")")); p->at++)
            open -= *p->at == ')';
        more = parser_peek(p, 0) && strchr("+-*/%", *p->at) && !parser_sees(p, "--");
    }
    piece->kind = SHELL_FORMULA;
    piece->value = since(p, start);
    if (open > 0 || !parser_takes(p, "))"))
        return parser_refuse(p, "more than plain arithmetic in $((...))");
    return SAYSO_OK;
}

static text take_parameter(parser *p) {
    const char *start = p->at;
    size_t length = parser_name_length(p);
    p->at += length ? length : parser_span(p, 0, DIGITS "?$!#@*") > 0;
    return since(p, start);
}

/* ${...}, in the forms that neither assign nor evaluate. */
static int parse_braced(shell_piece *piece, parser *p) {
    static const char *const operators[] = {":-", ":+", "-", "+", "#", "%", "/"};
    bool length = parser_takes(p, "#");
    bool plain_name = parser_name_length(p) > 0 || strchr(DIGITS "@", parser_peek(p, 0));
    piece->value = take_parameter(p);
    bool element = parser_takes(p, "[0]") || parser_takes(p, "[@]");
    piece->kind = length || element || !parser_sees(p, "}") ? SHELL_DERIVED : SHELL_VARIABLE;
    for (size_t i = 0; i < COUNT_OF(operators) && !length; i++)
        if (parser_takes(p, operators[i]))
            p->at += parser_span(p, 0, NAME_BYTES " #%/*?.,:=@+-");
    if (!plain_name || !parser_takes(p, "}"))
        return parser_refuse(p, "an unusual form of ${...}");
    return SAYSO_OK;
}

static int parse_variable(shell_piece *piece, parser *p) {
    piece->kind = SHELL_VARIABLE;
    piece->value = take_parameter(p);
    /* zsh reads on: $name[index] evaluates the index, $name:h edits the value, $#name counts. */
    bool name_follows = strchr("#$!", piece->value.bytes[0]) && parser_span(p, 0, NAME_BYTES "{(");
    if (parser_sees(p, "[") || parser_sees(p, "\\\n") || name_follows)
        return parser_refuse(p, "a variable that shells read differently");
    if (parser_sees(p, ":") && parser_span(p, 1, "aAcefFghlpPqQrsStuwWx&") > 1)
        piece->kind = SHELL_DERIVED;
    return SAYSO_OK;
}

static int parse_commands_piece(shell_piece *piece, parser *p, shell_piece_kind kind) {
    const char *start = p->at;
    TRY(parse_substitution(&piece->commands, p, ")"));
    piece->kind = kind;
    piece->value = (text){start, (size_t)(p->at - 1 - start)};
    return SAYSO_OK;
}

static int parse_backquotes(shell_piece *piece, parser *p) {
    const char *close = memchr(p->at, '`', (size_t)(p->end - p->at)), *end = p->end;
    if (!close)
        return parser_refuse(p, "an unclosed backquote");
    piece->kind = SHELL_OUTPUT;
    piece->value = (text){p->at, (size_t)(close - p->at)};
    if (memchr(p->at, '\\', piece->value.length) || memchr(p->at, '#', piece->value.length))
        return parser_refuse(p, "a backslash or # between backquotes");
    p->end = close;
    TRY(parse_substitution(&piece->commands, p, ""));
    p->at = close + 1;
    p->end = end;
    return SAYSO_OK;
}

/* At a $ or a backquote. */
static int count_part(parser *p) {
    if (++p->script->parts > SHELL_MAX_PARTS)
        return error_invalid("The command has more than %d words and expansions.", SHELL_MAX_PARTS);
    return SAYSO_OK;
}

static int parse_expansion(word_builder *builder, parser *p, bool quoted) {
    TRY(count_part(p));
    const char *start = p->at;
    shell_piece piece = {.quoted = quoted, .value = {start, 1}};
    if (parser_takes(p, "`"))
        TRY(parse_backquotes(&piece, p));
    else if (parser_takes(p, "$(("))
        TRY(parse_formula(&piece, p));
    else if (parser_takes(p, "$("))
        TRY(parse_commands_piece(&piece, p, SHELL_OUTPUT));
    else if (parser_takes(p, "${"))
        TRY(parse_braced(&piece, p));
    else if (p->at++, parser_peek(p, 0) && strchr(NAME_BYTES "?$!#@*", parser_peek(p, 0)))
        TRY(parse_variable(&piece, p));
    else if (parser_span(p, 0, quoted ? "[=~^+-" : "[=~^+-\"\n") || parser_sees(p, "\\\n"))
        return parser_refuse(p, "a $ that shells read differently");
    add_piece(builder, piece, since(p, start));
    return SAYSO_OK;
}

/* Text where only $, ` and \ are special: up to a double quote, or all of a here-document. */
static int parse_expanding_text(word_builder *builder, parser *p, bool in_quotes) {
    const char *special = in_quotes ? "$`\\\"" : "$`\\";
    add_literal(builder, text_of(""), true);
    while (p->at < p->end) {
        if (in_quotes && parser_takes(p, "\""))
            return SAYSO_OK;
        if (parser_takes(p, "\\\n"))
            continue;
        if (*p->at == '$' || *p->at == '`') {
            TRY(parse_expansion(builder, p, true));
            continue;
        }
        p->at += *p->at == '\\' && parser_peek(p, 1) && strchr(special, parser_peek(p, 1));
        add_literal(builder, take_run(p, special), true);
    }
    return in_quotes ? parser_refuse(p, "an unclosed quote") : SAYSO_OK;
}

static int parse_bare_text(word_builder *builder, parser *p) {
    bool first = p->at == builder->word->source.bytes;
    if (!first && parser_sees(p, "#"))
        return parser_refuse(p, "a # that could be taken for a comment");
    text run = take_run(p, " \t\n;&|<>()'\"\\$`");
    bool operator_word = parser_word_ends(p, 0) && run.length <= 2 && strchr("[{=", run.bytes[0]) &&
                         strchr("[{}=", run.bytes[run.length - 1]);
    for (size_t i = 0; i < run.length; i++) {
        char byte = run.bytes[i];
        if ((unsigned char)byte < ' ')
            return parser_refuse(p, "an unquoted control character");
        bool leads = i == 0 ? first : run.bytes[i - 1] == '=' || run.bytes[i - 1] == ':';
        builder->word->pattern |=
            !(first && operator_word) &&
            (strchr("*?[{", byte) || (byte == '~' && leads) || (byte == '=' && first && i == 0));
    }
    add_literal(builder, run, false);
    return SAYSO_OK;
}

static int parse_piece(word_builder *builder, parser *p) {
    if (parser_takes(p, "'"))
        return parse_single_quotes(builder, p);
    if (parser_takes(p, "$'"))
        return parse_c_string(builder, p);
    if (parser_takes(p, "\""))
        return parse_expanding_text(builder, p, true);
    if (*p->at == '$' || *p->at == '`')
        return parse_expansion(builder, p, false);
    if (!parser_takes(p, "\\"))
        return parse_bare_text(builder, p);
    if (strchr("\r\n", parser_peek(p, 0)))
        return parser_refuse(p, "a word that is split by a backslash and a line end");
    add_literal(builder, (text){p->at++, 1}, true);
    return SAYSO_OK;
}

int parse_word(shell_word **out, parser *p) {
    TRY(count_part(p));
    word_builder builder = start_word(p);
    if (parser_takes(p, "<(") || parser_takes(p, ">(")) {
        shell_piece piece = {0};
        TRY(parse_commands_piece(&piece, p, SHELL_PROCESS));
        add_piece(&builder, piece, since(p, builder.word->source.bytes));
    } else {
        while (!parser_word_ends(p, 0))
            TRY(parse_piece(&builder, p));
    }
    if (!parser_word_ends(p, 0) || parser_sees(p, "(") || parser_sees(p, "<(") ||
        parser_sees(p, ">("))
        return parser_refuse(p, "a function, an array or a parenthesis that touches a word");
    *out = finish_word(&builder, p);
    return SAYSO_OK;
}

/* Moves past the delimiter's line, and gives the place where that line starts. */
static int find_delimiter(const char **body_end, parser *p, const awaited_body *body) {
    text delimiter = text_of(body->delimiter);
    for (bool continued = false; p->at < p->end;) {
        *body_end = p->at;
        p->at += body->strips_tabs ? parser_span(p, 0, "\t") : 0;
        const char *start = p->at;
        while (p->at < p->end && *p->at != '\n')
            p->at++;
        text line = since(p, start);
        parser_takes(p, "\n");
        if (text_equal(line, delimiter) && !continued)
            return SAYSO_OK;
        /* bash joins continued lines before it compares, and in $(...) also stops at "EOF)". */
        bool begins = line.length >= delimiter.length &&
                      memcmp(start, delimiter.bytes, delimiter.length) == 0;
        bool was_continued = continued;
        continued = !body->quoted && line.length > 0 && start[line.length - 1] == '\\';
        if ((begins && (p->substituting || was_continued)) ||
            (continued && strncmp(start, delimiter.bytes, line.length - 1) == 0))
            return parser_refuse(p, "a here-document that shells end at different lines");
    }
    return parser_refuse(p, "a here-document with no end");
}

int parse_bodies(parser *p) {
    for (size_t i = 0; i < p->awaited.count; i++) {
        const awaited_body *body = &p->awaited.items[i];
        parser inside = *p;
        inside.awaited.count = 0;
        TRY(find_delimiter(&inside.end, p, body));
        word_builder builder = start_word(&inside);
        if (body->quoted) {
            inside.at = inside.end;
            add_literal(&builder, since(&inside, builder.word->source.bytes), true);
        } else {
            TRY(parse_expanding_text(&builder, &inside, false));
        }
        body->redirection->target = finish_word(&builder, &inside);
    }
    p->awaited.count = 0;
    return SAYSO_OK;
}
