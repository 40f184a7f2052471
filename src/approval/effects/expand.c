#include "approval/effects/expand.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "approval/effects/access.h"
#include "approval/effects/git.h"
#include "approval/effects/places.h"
#include "approval/effects/variables.h"
#include "approval/effects/walk.h"
#include "approval/effects/wildcards.h"

enum { WORD_COST = 64, MAX_NESTING = 64 };

/* In a pattern, a backslash makes the next byte plain. */
static const char SPECIAL[] = "\\*?[]{},~=";

typedef struct {
    arguments *out;
    review *review;
    const shell_state *state;
    bool lost; /* the words cannot be listed */
    int nesting;
} expansion;

static void append_plain(text_builder *pattern, text plain) {
    for (size_t i = 0; i < plain.length; i++) {
        if (strchr(SPECIAL, plain.bytes[i]))
            text_append(pattern, text_of("\\"));
        text_append(pattern, (text){plain.bytes + i, 1});
    }
}

static const char *unescaped(const review *r, const char *pattern) {
    char *plain = arena_new(r->memory, char, strlen(pattern) + 1);
    for (char *end = plain; *pattern; pattern++)
        *end++ = *(pattern += *pattern == '\\' && pattern[1]);
    return plain;
}

static const char *find_special(const char *pattern, const char *wanted) {
    for (; *pattern; pattern++) {
        if (strchr(wanted, *pattern))
            return pattern;
        pattern += *pattern == '\\' && pattern[1];
    }
    return NULL;
}

/* The variable's value, or NULL. */
static const char *variable_value(argument *word, review *r, const shell_state *state,
                                  const char *name) {
    for (const binding *b = state->variables; b; b = b->older) {
        if (strcmp(b->name, name) == 0) {
            word->secret |= b->value.secret;
            return b->value.computed ? NULL : b->value.text;
        }
    }
    doubt_if(r, !variable_is_public(name));
    word->secret |= variable_is_secret(name);
    word->many |= strcmp(name, "@") == 0;
    return strcmp(name, "HOME") == 0 ? r->home : strcmp(name, "PWD") == 0 ? state->logical : NULL;
}

static const char *known_output(review *r, const shell_state *state, text commands) {
    if (state->folder && text_equal(commands, text_of("git rev-parse --show-toplevel")))
        return git_root(git_find(r, state->folder));
    return text_equal(commands, text_of("pwd")) ? state->logical : NULL;
}

/* The value of a piece that is not a literal, or NULL. */
static const char *piece_value(argument *word, review *r, const shell_state *state,
                               const shell_piece *piece) {
    if (piece->kind == SHELL_OUTPUT)
        return known_output(r, state, piece->value);
    word->stream = piece->kind == SHELL_PROCESS;
    if (word->stream)
        return NULL;
    const char *source = copy_of(r, piece->value);
    if (piece->kind == SHELL_FORMULA) {
        doubt_if(r, source[strspn(source, "0123456789+-*/%() ")] != '\0');
        return NULL;
    }
    const char *value = variable_value(word, r, state, source);

    return piece->kind == SHELL_VARIABLE ? value : NULL;
}

/* With its extended patterns on, zsh takes ^name for every other file, and a#b for a pattern. */
static bool is_extended_pattern(text bare, bool first) {
    for (size_t i = 0; i < bare.length; i++)
        if ((bare.bytes[i] == '^' || bare.bytes[i] == '#') &&
            ((first && i == 0) ||
             (i + 1 < bare.length && isalpha((unsigned char)bare.bytes[i + 1]))))
            return true;
    return false;
}

/* Gives the word as a pattern, or as a computed argument when some piece is not known. */
static argument substitute(review *r, const shell_state *state, const shell_word *word,
                           bool splits) {
    argument result = {.text = word->text};
    text_builder pattern = {.memory = r->memory};
    for (const shell_piece *piece = word->pieces; piece; piece = piece->next) {
        if (piece->kind == SHELL_LITERAL) {
            doubt_if(r, splits && !piece->quoted &&
                            is_extended_pattern(piece->value, pattern.length == 0));
            (piece->quoted ? append_plain : text_append)(&pattern, piece->value);
            continue;
        }
        const char *value = piece_value(&result, r, state, piece);
        bool bare = splits && !piece->quoted && !result.stream;
        /* bash splits a bare value and matches it against files, and zsh does not. */
        if (value && afford(r, &r->repeat_budget, strlen(value)) &&
            !(bare && (!*value || strpbrk(value, " \t\n*?[\\")))) {
            append_plain(&pattern, text_of(value));
            continue;
        }
        result.computed = true;
        result.many |= bare || (splits && word->pattern);
        result.may_be_option |= !result.stream && (pattern.length == 0 || pattern.bytes[0] == '-');
    }
    result.many |=
        result.computed && splits && (strstr(word->text, "[@]") || strstr(word->text, "${@"));
    result.may_be_option |= result.many;
    /* These tell only whether it is set. */
    result.secret &= !strstr(word->text, "${#") && !strstr(word->text, ":+");
    if (!result.computed)
        result.text = text_built(&pattern).bytes;
    return result;
}

static void add_argument(const expansion *e, argument word) {
    arena_push(e->review->memory, e->out, word);
}

/* `found` is the path so far, with its final slash, and `rest` the pattern for what is below. */
static void match_files(expansion *e, const char *found, const char *rest, const char *all_of) {
    review *r = e->review;
    e->lost |= (found[0] != '/' && !e->state->folder) || e->nesting > MAX_NESTING ||
               !afford(r, &r->disk_budget, 2);
    if (e->lost)
        return;
    const char *on_disk =
        found[0] == '/' ? found : arena_format(r->memory, "%s/%s", e->state->folder, found);
    struct stat status;
    if (!*rest) {
        if (lstat(on_disk, &status) == 0)
            add_argument(e, (argument){.text = found, .many = true, .all_of = all_of});
        return;
    }
    size_t length = strcspn(rest, "/");
    const char *name = copy_of(r, (text){rest, length}), *slash = rest[length] ? "/" : "";
    const char *below = rest + length + strlen(slash);
    e->nesting++;
    if (!find_special(name, "*?[")) {
        match_files(e, arena_format(r->memory, "%s%s%s", found, unescaped(r, name), slash), below,
                    all_of);
        e->nesting--;
        return;
    }
    bool any_depth = *slash && strcmp(name, "**") == 0;
    e->lost |= strstr(name, "***") || strstr(name, "[:");
    if (any_depth)
        match_files(e, found, below, all_of);
    folder_entries entries = folder_list(r, on_disk);
    arena_push(r->memory, &entries,
               (folder_entry){.name = "..", .is_folder = true}); /* older bash */
    for (const folder_entry *entry = entries.items; entry < entries.items + entries.count;
         entry++) {
        /* In most locales a range such as [a-z] takes in capitals. */
        bool matches =
            fnmatch(name, entry->name, FNM_PERIOD) == 0 ||
            (strchr(name, '[') && fnmatch(name, entry->name, FNM_PERIOD | FNM_CASEFOLD) == 0);
        if (matches && (!*slash || entry->is_folder || entry->is_link))
            match_files(e, arena_format(r->memory, "%s%s%s", found, entry->name, slash),
                        any_depth && entry->is_folder ? rest : below, all_of);
    }
    e->nesting--;
}

static void expand_wildcards(expansion *e, const char *pattern) {
    review *r = e->review;
    const char *wildcard = find_special(pattern, "*?["), *plain = unescaped(r, pattern);
    if (!wildcard || (*wildcard == '[' && !find_special(wildcard, "*?]"))) {
        add_argument(e, (argument){.text = plain});
        return;
    }
    bool whole = strcmp(wildcard, "*") == 0 && (wildcard == pattern || wildcard[-1] == '/');
    const char *all_of =
        whole ? arena_format(r->memory, "%.*s.", (int)strlen(plain) - 1, plain) : NULL;
    size_t before = e->out->count;
    access_note_listing(r);
    e->lost |= strlen(pattern) >= PATH_MAX;
    match_files(e, pattern[0] == '/' ? "/" : "", pattern + (pattern[0] == '/'), all_of);
    e->lost |= r->disk_budget < 0;
    if (e->out->count == before && (!e->lost || whole))
        add_argument(e, (argument){.text = plain, .all_of = all_of});
}

/* NULL when the folder is not known, as with ~name, or with =name, which zsh takes for a program.
 */
static const char *with_tilde(review *r, const char *pattern) {
    /* After NAME=, bash expands a tilde and zsh does not. */
    doubt_if(r, pattern[0] != '-' && strstr(pattern, "=~"));
    if (pattern[0] == '=' && pattern[strspn(pattern, "=")])
        return NULL;
    if (pattern[0] != '~')
        return pattern;
    if (!r->home || !strchr("/", pattern[1]))
        return NULL;
    text_builder full = {.memory = r->memory};
    append_plain(&full, text_of(r->home));
    text_append(&full, text_of(pattern + 1));
    return text_built(&full).bytes;
}

/* The comma or brace that ends the alternative at `start`, or NULL. */
static const char *alternative_end(const char *start) {
    for (int depth = 0; (start = find_special(start, "{,}")); start++) {
        if (depth == 0 && *start != '{')
            return start;
        depth += (*start == '{') - (*start == '}');
    }
    return NULL;
}

static void expand_braces(expansion *e, const char *pattern);

static void expand_alternative(expansion *e, const char *pattern, const char *open, text middle,
                               const char *close) {
    review *r = e->review;
    e->lost |=
        !afford(r, &r->repeat_budget, strlen(pattern) + WORD_COST) || e->nesting > MAX_NESTING;
    if (e->lost)
        return;
    e->nesting++;
    expand_braces(e, arena_format(r->memory, "%.*s%.*s%s", (int)(open - pattern), pattern,
                                  (int)middle.length, middle.bytes, close + 1));
    e->nesting--;
}

/* {1..3}. Ranges of other kinds are not followed. */
static void expand_range(expansion *e, const char *pattern, const char *open, const char *close) {
    char *end;
    long first = strtol(open + 1, &end, 10),
         last = starts_with(end, "..") ? strtol(end + 2, &end, 10) : -1;
    const char *plainly = arena_format(e->review->memory, "{%ld..%ld}", first, last);
    e->lost |= first < 0 || first > last || last > INT_MAX || !starts_with(open, plainly);
    for (long i = first; i <= last && !e->lost; i++)
        expand_alternative(e, pattern, open, text_of(arena_format(e->review->memory, "%ld", i)),
                           close);
}

static void expand_braces(expansion *e, const char *pattern) {
    const char *open = find_special(pattern, "{"), *close = open;
    while (close && (close = alternative_end(close + 1)) && *close == ',')
        continue;
    if (close && alternative_end(open + 1) != close) {
        for (const char *at = open, *end; at != close && !e->lost; at = end) {
            end = alternative_end(at + 1);
            expand_alternative(e, pattern, open, (text){at + 1, (size_t)(end - at - 1)}, close);
        }
    } else if (close && memmem(open, (size_t)(close - open), "..", 2)) {
        expand_range(e, pattern, open, close);
    } else if (open && (find_special(open, ",") ||
                        (close && find_special(close, "{") && strstr(close, "..")))) {
        e->lost = true; /* shells differ on which of these braces pair up */
    } else {
        pattern = with_tilde(e->review, pattern);
        e->lost |= !pattern;
        if (pattern)
            expand_wildcards(e, pattern);
    }
}

void expand_word(arguments *out, review *r, const shell_state *state, const shell_word *word) {
    expansion e = {.out = out, .review = r, .state = state};
    if (!word->computed && !word->pattern && !strpbrk(word->text, "^#")) {
        add_argument(&e, (argument){.text = word->text});
        return;
    }
    argument value = substitute(r, state, word, true);
    size_t before = out->count;
    if (value.computed)
        add_argument(&e, value);
    else
        expand_braces(&e, value.text);
    /* bash drops the empty word of {a,} and zsh keeps it. */
    for (size_t i = before; i < out->count && word->pattern; i++)
        doubt_if(r, !out->items[i].text[0]);
    if (e.lost)
        add_argument(
            &e,
            (argument){.text = word->text, .computed = true, .may_be_option = true, .many = true});
}

argument expand_value(review *r, const shell_state *state, const shell_word *word) {
    argument value = substitute(r, state, word, false);
    const char *pattern =
        value.computed || strstr(value.text, ":~") ? NULL : with_tilde(r, value.text);
    value.computed = !pattern;
    value.text = pattern ? unescaped(r, pattern) : word->text;
    return value;
}
