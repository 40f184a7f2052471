#include "approval/effects/usage.h"

#include <fnmatch.h>
#include <string.h>

#include "approval/effects/wildcards.h"

enum { MAX_OPTION_BYTES = 80, SHORTEST_ABBREVIATION = 4 };

typedef struct {
    arena *memory;
    usage *usage;
    const table_row *program;
    arguments rest;
    text subcommand;       /* the next that is due, or empty */
    const char *unmatched; /* the tokens of `match` after it */
    const char *roles;     /* those of the operands to come */
    bool clusters, options_ended;
    size_t operands;
    role latest_role;
} matcher;

static argument take_word(matcher *m) {
    m->rest.count--;
    return *m->rest.items++;
}

static bool is_condition(text token) {
    return token.bytes[0] == '-' || token.bytes[0] == '~';
}

static void await_subcommand(matcher *m) {
    while (token_next(&m->subcommand, &m->unmatched) && is_condition(m->subcommand))
        continue;
}

static void add_word(matcher *m, usage_item item, text role_token) {
    item.role = role_of(role_token);
    if (item.role == ROLE_CHOICE) {
        text choices = {role_token.bytes + 1, role_token.length - 2};
        if (item.value.text &&
            (item.value.computed || !wildcards_match(choices, item.value.text, 0)))
            m->usage->understood = false;
    }
    arena_push(m->memory, &m->usage->words, item);
}

static bool find_form_in(option_form *out, const matcher *m, const char *forms, const char *name) {
    for (text token; token_next(&token, &forms);) {
        *out = option_form_of(token);
        if ((!out->leading || m->usage->subcommands == 0) && wildcards_match(out->names, name, 0))
            return true;
    }
    return false;
}

/* A row's own options count only after its subcommands. */
static bool find_form(option_form *out, const matcher *m, const char *name) {
    if (m->subcommand.length == 0 && find_form_in(out, m, m->usage->row->options, name))
        return true;
    if (find_form_in(out, m, m->program->options, name))
        return true;
    *out = (option_form){.role = text_of(""), .traits = text_of("")};
    return false;
}

/* `value` has text when it was attached to the name. */
static void take_option(matcher *m, const char *name, argument value) {
    option_form form;
    bool known = find_form(&form, m, name) && !strpbrk(name, "$`");
    bool sound = known && (form.takes_value || !value.text);
    if (form.takes_value && !form.attached_only && !value.text) {
        /* Were the table wrong about this option, the next one would pass as its value. */
        sound &= m->rest.count > 0;
        value = m->rest.count > 0 ? take_word(m) : (argument){.text = "-"};
        role kind = role_of(form.role);
        bool option_like = value.may_be_option || (value.text[0] == '-' && value.text[1]);
        sound &= !option_like || kind == ROLE_TEXT || kind == ROLE_NUMBER;
    }
    m->usage->understood &= sound && !value.many;
    traits_add(&m->usage->traits, form.traits);
    add_word(m, (usage_item){.option = name, .known = known, .value = value}, form.role);
}

static void take_cluster(matcher *m, argument word) {
    m->usage->understood &= !word.computed;
    for (const char *letter = word.text + 1; *letter; letter++) {
        char *name = memcpy(arena_new(m->memory, char, 3), (char[]){'-', *letter}, 2);
        option_form form;
        if (find_form(&form, m, name) && form.takes_value && letter[1]) {
            /* Programs differ on whether the = of -f=x belongs to the value. */
            role kind = role_of(form.role);
            m->usage->understood &= letter[1] != '=' || kind <= ROLE_CHOICE;
            word.text = letter + 1 + (letter[1] == '=');
            take_option(m, name, word);
            return;
        }
        take_option(m, name, (argument){0});
    }
}

static void take_options(matcher *m, argument word) {
    const char *spelling = word.text;
    size_t length = strcspn(spelling, "=");
    char name[MAX_OPTION_BYTES + 1] = "--?";
    if (length <= MAX_OPTION_BYTES)
        *(char *)mempcpy(name, spelling, length) = '\0';
    option_form form;
    if (strcmp(spelling, "--") == 0) {
        m->options_ended = true;
        add_word(m, (usage_item){.option = spelling, .known = true}, text_of(""));
    } else if (!spelling[1 + strspn(spelling + 1, "0123456789")] && find_form(&form, m, "-#")) {
        take_option(m, "-#", (argument){0});
    } else if (spelling[1] == '-' || (length > 2 && find_form(&form, m, name)) ||
               (length > 2 && !m->clusters)) {
        word.text = spelling[length] ? spelling + length + 1 : NULL;
        take_option(m, arena_format(m->memory, "%s", name), word);
    } else {
        take_cluster(m, word);
    }
}

/* In "copy... target" the last operand is not one of the repeats. */
static void assign_last_role(matcher *m) {
    text repeated, last;
    if (m->operands < 2 || !token_next(&repeated, &m->roles) || !role_repeats(&repeated) ||
        !token_next(&last, &m->roles))
        return;
    usage_item *item = &m->usage->words.items[m->usage->words.count - 1];
    while (item->option)
        item--;
    item->role = role_of(last);
    m->usage->understood &= !item->value.many;
}

/* The word that was just taken, and all after it. */
static void take_command(matcher *m) {
    m->usage->command = (arguments){.items = m->rest.items - 1, .count = m->rest.count + 1};
    m->rest.count = 0;
}

static bool take_operand(matcher *m, argument word) {
    usage *u = m->usage;
    if (m->subcommand.length > 0) {
        if (word.computed || !wildcards_match(m->subcommand, word.text, 0))
            return false;
        /* A wildcard must not take in a whole script: virsh runs both halves of 'a; b-list'. */
        u->understood &= !word.many && !strpbrk(word.text, " \t\n;");
        u->subcommands++;
        add_word(m, (usage_item){.value = word}, text_of("name"));
        await_subcommand(m);
        if (m->subcommand.length == 0 && u->traits & TRAIT_DELEGATES)
            take_command(m);
        return true;
    }
    const char *later_roles = m->roles;
    text token = text_of("");
    bool expected = token_next(&token, &later_roles), repeats = role_repeats(&token);
    if (role_of(token) == ROLE_COMMAND) {
        take_command(m);
        return true;
    }
    if (!repeats)
        m->roles = later_roles;
    u->understood &= expected && (repeats || !word.many);
    m->operands++;
    m->latest_role = role_of(token);
    m->options_ended |= (u->traits & TRAIT_ORDERED) != 0;
    add_word(m, (usage_item){.value = word}, token);
    return true;
}

/* GNU programs and git take --rec for --recursive. */
static bool abbreviates(const char *option, text alternatives) {
    size_t length = strlen(option);
    while (length >= SHORTEST_ABBREVIATION && option[1] == '-' && alternatives.length > 0) {
        text full = text_take_until(&alternatives, '|');
        if (full.length > length && memcmp(full.bytes, option, length) == 0 &&
            !memchr(full.bytes, '=', full.length))
            return true;
    }
    return false;
}

static bool option_meets(const matcher *m, const usage_item *item, text condition) {
    if (wildcards_match(condition, item->option, 0) ||
        (!item->known && abbreviates(item->option, condition)))
        return true;
    return item->value.text && memchr(condition.bytes, '=', condition.length) &&
           wildcards_match(condition,
                           arena_format(m->memory, "%s=%s", item->option, item->value.text), 0);
}

static bool condition_holds(const matcher *m, text condition, arguments words) {
    if (condition.bytes[0] == '~') {
        text wildcards = {condition.bytes + 1, condition.length - 1};
        for (size_t i = 0; i < words.count; i++)
            if (wildcards_match(wildcards, words.items[i].text, FNM_CASEFOLD))
                return true;
        return false;
    }
    const usage *u = m->usage;
    for (size_t i = 0, operands = 0; i < u->words.count; i++) {
        const usage_item *item = &u->words.items[i];
        operands += !item->option;
        /* Many programs take a short flag that comes late for an operand: `kill 1 -0` kills. */
        bool late = item->option && item->option[1] != '-' && !item->value.text &&
                    operands > u->subcommands;
        if (item->option && !(late && u->row->kind == ROW_HARMLESS) &&
            option_meets(m, item, condition))
            return true;
    }
    return false;
}

/* Takes the traits that always hold. A program with options like -json has no clusters. */
static void survey_options(matcher *m, const char *forms) {
    for (text token; token_next(&token, &forms);) {
        option_form form = option_form_of(token);
        if (form.names.length == 0)
            traits_add(&m->usage->traits, form.traits);
        text name = text_take_until(&form.names, '|');
        m->clusters &= name.length <= 2 || name.bytes[1] == '-' || name.bytes[1] == '[';
    }
}

/* A wrapper, a shell or a client that is given nothing to run does something else. */
static bool role_is_required(role kind) {
    return kind == ROLE_COMMAND || kind == ROLE_SCRIPT || kind == ROLE_VARIABLE ||
           kind == ROLE_SQL || kind == ROLE_LOCAL_SQL;
}

static bool row_matches(matcher *m) {
    usage *u = m->usage;
    arguments words = m->rest;
    survey_options(m, m->program->options);
    survey_options(m, u->row->options);
    await_subcommand(m);
    m->options_ended = (u->traits & TRAIT_PLAIN) != 0;
    while (m->rest.count > 0) {
        argument word = take_word(m);
        u->understood &= m->options_ended || !word.may_be_option;
        if (!m->options_ended && word.text[0] == '-' && word.text[1])
            take_options(m, word);
        else if (!take_operand(m, word))
            return false;
    }
    const char *tokens = u->row->match;
    for (text token; m->subcommand.length == 0 && token_next(&token, &tokens);) {
        if (is_condition(token) && !condition_holds(m, token, words))
            return false;
        u->conditions += is_condition(token);
    }
    const char *roles = m->roles;
    text due;
    while (u->command.count == 0 && token_next(&due, &roles)) {
        role_repeats(&due);
        if (role_is_required(role_of(due)) && role_of(due) != m->latest_role)
            return false;
    }
    assign_last_role(m);
    return m->subcommand.length == 0;
}

/* Tells rows apart by their first subcommand, without the cost of reading options. */
static bool may_match(const table_row *row, arguments words) {
    const char *tokens = row->match;
    text first;
    if (!token_next(&first, &tokens) || is_condition(first))
        return true;
    for (size_t i = 0; i < words.count; i++)
        if (wildcards_match(first, words.items[i].text, 0))
            return true;
    return false;
}

static bool try_row(usage *u, const review *r, const table_row *program, const table_row *row,
                    arguments words) {
    *u = (usage){.row = row, .understood = true, .words = u->words};
    u->words.count = 0;
    matcher m = {
        r->memory,       u, program, words, .unmatched = row->match, .roles = row->operands,
        .clusters = true};
    return may_match(row, words) && row_matches(&m);
}

bool usage_find(usage *out, const review *r, const table_row *program, arguments words) {
    /* A harmless row that fits but for some word gives way only to one that is as specific. */
    const table_row *nearest = NULL;
    size_t nearness = 0;
    *out = (usage){0};
    for (const table_row *row = program + 1; row->kind > ROW_PROGRAM; row++) {
        if (!try_row(out, r, program, row, words))
            continue;
        size_t specificity = strcmp(row->match, "*") == 0 ? 0 : out->subcommands + out->conditions;
        if (row->kind == ROW_HARMLESS && !out->understood) {
            if (!nearest)
                nearest = row, nearness = specificity;
        } else if (!nearest || specificity >= nearness) {
            return true;
        }
    }
    return nearest && try_row(out, r, program, nearest, words);
}
