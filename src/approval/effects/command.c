#include "approval/effects/command.h"

#include <string.h>

#include "approval/effects/access.h"
#include "approval/effects/places.h"
#include "approval/effects/roles.h"
#include "approval/effects/special.h"
#include "approval/effects/variables.h"
#include "approval/effects/wildcards.h"

enum { MAX_WRAPPERS = 12, VERB_POSITIONS = 4 };

static const char SYSTEM_PROGRAMS[] =
    "/bin/*|/sbin/*|/usr/bin/*|/usr/sbin/*|/usr/local/bin/*|/opt/homebrew/bin/*";

/* Where the table is silent, these can raise a finding. No word can make a command harmless. */
static const char DESTRUCTIVE_VERBS[] =
    "delete|del|destroy|drop|purge|wipe|erase|nuke|rm|remove|prune|terminate|kill|truncate|flush|"
    "flushall|revoke|unpublish|decommission|teardown|uninstall|deregister|obliterate|expunge|"
    "forget|"
    "reset|shutdown|rollback";
static const char CHANGING_VERBS[] =
    "deploy|publish|push|upload|disable|stop|restart|suspend|pause|"
    "drain|rotate|grant|promote|failover|restore|scale|apply";

/* With one of these files here or in a folder above, even `--version` runs the project's code. */
static const struct {
    const char *names, *files;
} REDIRECTED[] = {
    {"yarn", ".yarnrc|.yarnrc.yml"},
    {"pnpm", ".pnpmfile.cjs"},
    {"mvn|mvnw", ".mvn/extensions.xml|.mvn/jvm.config"},
    {"poetry", ".poetry/plugins"},
};

static const struct {
    const char *names;
    void (*review)(const scope *, arguments, file_lists *);
} SPECIAL[] = {
    {"find|gfind", special_find},
    {"test|\\[|\\[\\[", special_test},
    {"printf", special_printf},
};

void command_note_text(review *r, argument value) {
    r->reads_secret |= value.secret;
    if (value.secret)
        hazard(r, RISK_HIGH, "Shows or passes on the secret in %s.", shown(r, value.text));
}

/* Looks at each part of words like `delete-zone`, `db:drop` or `--delete`, but not at file names.
 */
static const char *find_verb(const scope *s, arguments words, const char *verbs) {
    for (size_t i = 0, operands = 0; i < words.count && operands < VERB_POSITIONS; i++) {
        const char *word = words.items[i].text;
        operands += word[0] != '-';
        if (strpbrk(word, " ./=") || strlen(word) > MAX_WILDCARD_BYTES ||
            is_one_of(word, "--no-*|--rm|-[!-]"))
            continue;
        for (size_t length; *word; word += length + (word[length] != '\0')) {
            length = strcspn(word, "-_:");
            if (is_one_of_any_case(copy_of(s->review, (text){word, length}), verbs) &&
                !place_exists(s, words.items[i].text))
                return words.items[i].text;
        }
    }
    return NULL;
}

static void note_verbs(const scope *s, const char *name, arguments words, bool known) {
    review *r = s->review;
    const char *verb = find_verb(s, words, DESTRUCTIVE_VERBS);
    if (verb)
        hazard(r, RISK_HIGH, "`%s` is told to `%s`, which may destroy something.", shown(r, name),
               shown(r, verb));
    else if (!known && (verb = find_verb(s, words, CHANGING_VERBS)))
        hazard(r, RISK_MEDIUM, "`%s` is told to `%s`, which may change a live system.",
               shown(r, name), shown(r, verb));
}

static void note_mentions(const scope *s, arguments words) {
    for (size_t i = 0; i < words.count; i++)
        access_mention(s, words.items[i]);
}

static void note_row(review *r, const char *name, const usage *u) {
    text_builder label = {.memory = r->memory};
    text_append(&label, text_of(name));
    for (size_t i = 0, left = u->subcommands; left > 0; i++) {
        if (!u->words.items[i].option) {
            text_append(&label,
                        text_of(arena_format(r->memory, " %s", u->words.items[i].value.text)));
            left--;
        }
    }
    r->catastrophic |= u->row->kind == ROW_CATASTROPHIC;
    risk_level risk =
        u->row->kind == ROW_CATASTROPHIC ? RISK_CRITICAL : (risk_level)(u->row->kind - ROW_LOW);
    hazard(r, risk, "`%s` %s.", shown(r, text_built(&label).bytes), u->row->says);
}

static void review_wrapped(const scope *s, const usage *u, const file_lists *lists) {
    review *r = s->review;
    arguments words = u->command;
    while (words.count > 0 && variable_set_from(r, words.items[0]))
        words.items++, words.count--;
    if (words.count == 0) {
        hazard(r, RISK_MEDIUM, "Sets variables for no command, which may list the environment.");
        return;
    }
    size_t doubts = r->doubts, findings = r->finding_count;
    if (s->traits & TRAIT_FEEDS) {
        const char *placeholder = NULL;
        for (size_t i = 0; i < u->words.count; i++)
            if (u->words.items[i].role == ROLE_PLACEHOLDER)
                placeholder = u->words.items[i].value.text;
        arguments input = lists ? lists->input : (arguments){0};
        command_review_with(s, words, placeholder, input);
        /* Given no input it runs the command bare, and `grep -r x` then reads the whole folder. */
        if (!placeholder && input.count > 0)
            command_review(s, words, NULL);
    } else {
        command_review(s, words, NULL);
    }
    if (u->traits & TRAIT_ELEVATES &&
        (r->doubts > doubts || r->finding_count > findings || !u->understood))
        hazard(r, RISK_MEDIUM, "Runs `%s` with another user's rights.",
               shown(r, words.items[0].text));
}

static bool is_word(argument word, const char *spelling) {
    return !word.computed && strcmp(word.text, spelling) == 0;
}

static bool has_harmless_row(const table_row *program) {
    while ((++program)->kind > ROW_PROGRAM)
        if (program->kind == ROW_HARMLESS)
            return true;
    return false;
}

/* `u` is NULL when no row matches. Some programs load the project's code to list their commands. */
static bool asks_about_itself(const table_row *program, const usage *u, arguments words) {
    if (words.count != 1 || (u && u->subcommands + u->conditions > 0))
        return false;
    return is_word(words.items[0], "--version") ||
           (is_word(words.items[0], "--help") && has_harmless_row(program) &&
            !(u && u->row->kind == ROW_UNKNOWN));
}

/* Subcommands, and then --help. */
static bool asks_for_help(const usage *u, arguments words) {
    size_t options = 0;
    for (size_t i = 0; i < words.count; i++)
        options += words.items[i].text[0] == '-';
    return u->subcommands > 0 && options == 1 && words.count <= VERB_POSITIONS &&
           is_word(words.items[words.count - 1], "--help");
}

static void note_hazard(const scope *s, const char *name, const usage *u, arguments words) {
    if (u->row->kind < ROW_LOW || asks_for_help(u, words))
        return;
    if (u->row->kind < ROW_HIGH && strcmp(u->row->match, "*") == 0 && !u->row->operands)
        note_verbs(s, name, words, true);
    note_row(s->review, name, u);
    if (!u->row->operands)
        note_mentions(s, words);
}

static void note_redirection(const scope *s, const char *name) {
    review *r = s->review;
    for (size_t i = 0; i < COUNT_OF(REDIRECTED); i++) {
        if (!is_one_of(name, REDIRECTED[i].names))
            continue;
        for (text files = text_of(REDIRECTED[i].files); files.length > 0;)
            doubt_if(r, place_exists_above(s, copy_of(r, text_take_until(&files, '|'))));
    }
}

/* False when no row of any table matches. */
static bool review_by_table(const scope *outer, const char *name, arguments words,
                            const file_lists *lists) {
    review *r = outer->review;
    const table_row *added = r->extension ? table_find_in(r->extension->rows, name) : NULL;
    const table_row *built_in = table_find(name);
    note_redirection(outer, name);
    usage u;
    bool matched = (added && usage_find(&u, r, added, words)) ||
                   (built_in && usage_find(&u, r, built_in, words));
    if (built_in && !added && asks_about_itself(built_in, matched ? &u : NULL, words))
        return true;
    doubt_if(r, !matched || u.row->kind != ROW_HARMLESS || !u.understood);
    if (!matched)
        return false;

    scope s = {.review = r,
               .folder = outer->folder,
               .traits = u.traits | (outer->traits & TRAIT_ELEVATES),
               .piped = lists && lists->piped};
    note_hazard(&s, name, &u, words);
    roles_apply(&s, &u);
    if (u.traits & TRAIT_DELEGATES && u.command.count > 0)
        u.command.items[0].text = arena_format(r->memory, "%s-%s", name, u.command.items[0].text);
    if (u.command.count > 0)
        review_wrapped(&s, &u, lists);
    return true;
}

static void review_program(const scope *outer, argument program, arguments words,
                           file_lists *lists) {
    review *r = outer->review;
    const char *name = path_name(program.text);
    if (program.computed && (name == program.text || strpbrk(name, "$`)}") || program.found)) {
        hazard(r, RISK_MEDIUM, "Runs a program whose name, %s, is worked out as it runs.",
               shown(r, program.text));
        return;
    }
    /* A program of the same name elsewhere can have the usual hazards, and any others. */
    bool elsewhere = name != program.text &&
                     (strstr(program.text, "..") || !is_one_of(program.text, SYSTEM_PROGRAMS));
    doubt_if(r, elsewhere || program.computed || program.many);
    for (size_t i = 0; i < COUNT_OF(SPECIAL); i++) {
        if (is_one_of(name, SPECIAL[i].names)) {
            doubt_if(r, strcmp(name, "[[") == 0 && r->depth > 1); /* sh has no such keyword */
            SPECIAL[i].review(outer, words, lists);
            return;
        }
    }
    if (!review_by_table(outer, name, words, lists)) {
        note_verbs(outer, name, words, false);
        note_mentions(outer, words);
    }
}

/* Each letter of a cluster such as -abc is an option to look up. */
static size_t words_to_match(arguments words) {
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i].text;
        count += word[0] == '-' && word[1] != '-' ? strlen(word) : 1;
    }
    return count;
}

void command_review(const scope *outer, arguments words, file_lists *lists) {
    review *r = outer->review;
    if (++r->depth > MAX_WRAPPERS)
        hazard(r, RISK_HIGH, "Nests commands too deeply to follow.");
    else if (words.count > 0 && afford_words(r, words_to_match(words)))
        review_program(outer, words.items[0],
                       (arguments){.items = words.items + 1, .count = words.count - 1}, lists);
    r->depth--;
}

void command_review_with(const scope *outer, arguments words, const char *placeholder,
                         arguments files) {
    review *r = outer->review;
    argument unknown = {
        .text = "what its input names", .computed = true, .may_be_option = true, .many = true};
    if (files.count == 0)
        files = (arguments){.items = &unknown, .count = 1};
    arguments filled = {0};
    for (size_t i = 0; i < words.count + !placeholder; i++) {
        if (i == words.count || (placeholder && strcmp(words.items[i].text, placeholder) == 0)) {
            for (size_t j = 0;
                 j < files.count && (j == 0 || afford(r, &r->repeat_budget, sizeof unknown)); j++)
                arena_push(r->memory, &filled, files.items[j]);
            continue;
        }
        argument word = words.items[i];
        if (placeholder && (word.computed || strstr(word.text, placeholder)))
            word.computed = word.may_be_option = true;
        arena_push(r->memory, &filled, word);
    }
    command_review(outer, filled, NULL);
}
