#include "approval/effects/languages.h"

#include <ctype.h>
#include <string.h>

#include "approval/effects/access.h"
#include "approval/effects/places.h"
#include "approval/effects/wildcards.h"

/* The end of the bracket expression that starts at `at`, or NULL. */
static const char *bracket_end(const char *at) {
    at += 1 + (at[1] == '^');
    for (at += *at == ']'; *at && *at != ']'; at++) {
        if (*at == '[' && strchr(":.=", at[1])) {
            const char *close =
                at[1] == ':' ? at + 2 + strspn(at + 2, "abcdefghijklmnopqrstuvwxyz") : at;
            if (!starts_with(close, ":]"))
                return NULL;
            at = close + 1;
        }
    }
    return *at ? at : NULL;
}

/* Moves past the next `delimiter`. Seds differ on one that is inside brackets. */
static bool skip_delimited(const char **at, char delimiter, bool is_pattern) {
    for (const char *c = *at; *c && *c != '\n'; c++) {
        if (*c == delimiter) {
            *at = c + 1;
            return true;
        }
        const char *end = *c == '[' && is_pattern ? bracket_end(c) : c;
        if (!end || memchr(c, delimiter, (size_t)(end - c)))
            return false;
        c = end + (*c == '\\' && c[1]);
    }
    return false;
}

static bool skip_addresses(const char **at) {
    for (;;) {
        *at += strspn(*at, "0123456789$,~+! \t");
        if (**at != '/')
            return true;
        ++*at;
        if (!skip_delimited(at, '/', true))
            return false;
        *at += **at == 'I';
    }
}

/* Where the commands that only print and edit end. */
static const char *skip_plain_sed(const char *at) {
    while (*(at += strspn(at, " \t\n;}"))) {
        const char *command = at;
        if (!skip_addresses(&at) || !*at)
            return command;
        command = at++;
        if (*command == '{')
            continue;
        if (*command == 's' || *command == 'y') {
            char delimiter = *at++;
            if (!delimiter || !strchr("/|#,:@!%_~;", delimiter) ||
                !skip_delimited(&at, delimiter, *command == 's') ||
                !skip_delimited(&at, delimiter, false))
                return command;
            at += strspn(at, "gpiImM0123456789");
        } else if (!strchr("pPdDnNqQgGhHxlz=", *command)) {
            return command;
        }
        at += strspn(at, " \t");
        if (!strchr(";\n}", *at))
            return at;
    }
    return at;
}

void language_sed(const scope *s, argument script) {
    const char *rest = skip_plain_sed(script.text);
    doubt_if(s->review, script.computed || *rest);
    if (!script.computed && *rest && strchr("ewWrR", *rest))
        hazard(s->review, RISK_MEDIUM,
               "The sed script runs a command, or reads or writes a file of its own.");
}

void language_awk(const scope *s, argument program) {
    const char *code = program.text;
    bool acts = is_one_of(code, "*system*(*|*getline*|*ENVIRON*");
    bool unclear = is_one_of(code, "*system*|*ARG[CV]*|*SYMTAB*|*@*|*\\\\\n*|*extension*");
    /* After a print, > and | may redirect. Telling them from comparisons would take a parser. */
    for (const char *at = strstr(code, "print"); at && (at = strpbrk(at, ">|")); at++) {
        bool harmless = starts_with(at, "||") || starts_with(at, ">=");
        at += harmless;
        unclear |= !harmless;
        acts |= !harmless && starts_with(at + 1, " \"") && at[-2] != '"';
    }
    doubt_if(s->review, program.computed || acts || unclear);
    if (acts)
        hazard(s->review, RISK_MEDIUM,
               "The awk program may run a command, use a file of its own or read the environment.");
}

void language_jq(const scope *s, argument filter) {
    doubt_if(s->review, filter.computed);
    if (place_exists(s, filter.text)) /* yq then takes it for its input */
        access_read(s, filter);
    for (const char *at = filter.text; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        bool is_field =
            at > filter.text && at[-1] == '.' && (at - 1 == filter.text || at[-2] != '.');
        if (length > 0 && !is_field) {
            const char *word = copy_of(s->review, (text){at, length});
            doubt_if(
                s->review,
                is_one_of(word,
                          "import|include|*load*|eval|system|*env*|get_search_list|modulemeta"));
            if (is_one_of(word, "env|ENV|strenv") && (at == filter.text || at[-1] != '"') &&
                at[length] != ':')
                hazard(s->review, RISK_MEDIUM,
                       "The filter reads the environment, which may hold secrets.");
        }
        at += length ? length : 1;
    }
}
