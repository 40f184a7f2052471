#include "approval/effects/flow.h"

#include <string.h>
#include <unistd.h>

#include "approval/effects/access.h"
#include "approval/effects/command.h"
#include "approval/effects/expand.h"
#include "approval/effects/places.h"
#include "approval/effects/variables.h"
#include "approval/effects/wildcards.h"
#include "base/files.h"

enum { MAX_STATES = 6, MAX_VARIABLES = 64, REPEAT_COST = 128 };

/* Each state that the shell could be in. */
typedef struct {
    shell_state items[MAX_STATES];
    size_t count;
} states;

typedef struct {
    states succeeded, failed;
} outcome;

static outcome run_node(review *r, const shell_node *node, const states *entry, file_lists *lists);

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static void add_state(review *r, states *set, shell_state state) {
    for (const shell_state *s = set->items; s < set->items + set->count; s++)
        if (s->variables == state.variables && same_text(s->folder, state.folder) &&
            same_text(s->logical, state.logical))
            return;
    /* With too many to follow, the last stands for all the rest. */
    if (set->count == MAX_STATES || (set->count > 0 && r->repeat_budget < 0)) {
        doubt(r);
        set->items[set->count - 1] = (shell_state){0};
    } else {
        set->items[set->count++] = state;
    }
}

static states merged(review *r, states set, const states *more) {
    for (size_t i = 0; i < more->count; i++)
        add_state(r, &set, more->items[i]);
    return set;
}

static states either(review *r, const outcome *o) {
    return merged(r, o->succeeded, &o->failed);
}

/* A branch that seems out of reach is reviewed all the same. */
static const states *taken(const states *branch, const states *otherwise) {
    return branch->count > 0 ? branch : otherwise;
}

static states only(shell_state state) {
    return (states){{state}, 1};
}

static bool may_repeat(review *r, const shell_node *node) {
    if (afford(r, &r->repeat_budget, REPEAT_COST + node->source.length))
        return true;
    hazard(r, RISK_MEDIUM, "Has too many loops and branches to follow.");
    return false;
}

static void run_substitutions(review *r, const shell_state *state, const shell_word *word) {
    for (const shell_piece *piece = word->pieces; piece; piece = piece->next) {
        if (piece->commands) {
            states entry = only(*state);
            run_node(r, piece->commands, &entry, NULL);
        }
    }
}

static void add_arguments(arguments *out, review *r, const shell_state *state,
                          const shell_word *word) {
    run_substitutions(r, state, word);
    expand_word(out, r, state, word);
}

static argument value_of(review *r, const shell_state *state, const shell_word *word) {
    run_substitutions(r, state, word);
    return expand_value(r, state, word);
}

static void redirect(review *r, const shell_state *state, const shell_redirection *each) {
    scope s = {.review = r, .folder = state->folder};
    for (; each; each = each->next) {
        arguments targets = {0};
        if (each->kind == SHELL_HERE && each->target->computed) {
            afford(r, &r->repeat_budget, each->target->source.length);
            command_note_text(r, value_of(r, state, each->target));
        } else if (each->kind != SHELL_HERE && each->kind != SHELL_DUPLICATE)
            add_arguments(&targets, r, state, each->target);
        for (size_t i = 0; i < targets.count; i++) {
            doubt_if(r, targets.items[i].many);
            if (each->kind == SHELL_READ)
                access_read(&s, targets.items[i]);
            else
                access_change(&s, targets.items[i],
                              each->kind == SHELL_APPEND ? CHANGE_ADD : CHANGE_OVERWRITE);
        }
    }
}

static void bind(review *r, shell_state *state, const char *name, argument value) {
    int count = state->variables ? state->variables->count + 1 : 1;
    if (!variable_is_scratch(name)) {
        variable_set(r, name, value);
        if (variable_is_public(name))
            return;
    }
    doubt_if(r, count > MAX_VARIABLES);
    binding *newest = arena_new(r->memory, binding, 1);
    *newest = count > MAX_VARIABLES ? (binding){name, value, 1, NULL}
                                    : (binding){name, value, count, state->variables};
    state->variables = newest;
}

static void arrive(review *r, outcome *result, shell_state state, const char *path) {
    scope s = {.review = r, .folder = state.folder};
    place p;
    shell_state after = {.variables = state.variables};
    if (path && place_find(&p, &s, path, true)) {
        after.folder = p.real;
        after.logical =
            strstr(path, "..") && path[0] != '/' ? p.real : path_join(r, state.logical, path);
    }
    doubt_if(r, !after.folder);
    add_state(r, &result->succeeded, after);
    if (!after.folder || !S_ISDIR(p.status.st_mode) || access(p.real, X_OK) != 0)
        add_state(r, &result->failed, state);
}

static void change_folder(review *r, outcome *result, shell_state state, arguments words) {
    bool is_cd = strcmp(words.items[0].text, "cd") == 0;
    argument target = words.count > 1 ? words.items[1] : (argument){.text = is_cd ? r->home : NULL};
    if (words.count > 2 || !target.text || target.computed || target.many ||
        strchr("+-", target.text[0]))
        target.text = NULL;
    doubt_if(r, !is_cd ||
                    (target.text && !strchr("./", target.text[0]) && environment_value("CDPATH")));
    /* `cd` takes .. off the path as it was typed, and falls back on the disk's own parent. */
    if (target.text && state.logical && strstr(target.text, ".."))
        arrive(r, result, state, path_join(r, state.logical, target.text));
    arrive(r, result, state, target.text);
}

static void run_simple(review *r, outcome *result, const shell_node *node, shell_state state,
                       file_lists *lists) {
    arguments words = {0};
    for (const shell_word *word = node->words; word; word = word->next)
        add_arguments(&words, r, &state, word);
    redirect(r, &state, node->redirections);
    shell_state assigned = state;
    for (const shell_assignment *each = node->assignments; each; each = each->next) {
        argument value = value_of(r, &assigned, each->value);
        if (node->words)
            variable_set(r, each->name, value);
        else
            bind(r, &assigned, each->name, value);
    }
    /* Shells differ on whether such a redirection sees the new values. */
    doubt_if(r, !node->words && node->assignments && node->redirections);
    if (words.count > 0 && !words.items[0].computed &&
        is_one_of(words.items[0].text, "cd|pushd|popd")) {
        change_folder(r, result, state, words);
        if (node->redirections)
            add_state(r, &result->failed, state);
        return;
    }
    command_review(&(scope){.review = r, .folder = state.folder}, words, lists);
    add_state(r, &result->succeeded, assigned);
    add_state(r, &result->failed, assigned);
}

static outcome run_sequence(review *r, const shell_node *node, const states *entry) {
    outcome so_far = {.succeeded = *entry};
    for (const shell_node *child = node->children; child; child = child->next) {
        states all = either(r, &so_far);
        const states *branch = child->joint == SHELL_AND  ? &so_far.succeeded
                               : child->joint == SHELL_OR ? &so_far.failed
                                                          : &all;
        outcome next = run_node(r, child, taken(branch, &all), NULL);
        if (child->joint == SHELL_AND)
            next.failed = merged(r, next.failed, &so_far.failed);
        if (child->joint == SHELL_OR)
            next.succeeded = merged(r, next.succeeded, &so_far.succeeded);
        so_far = next;
    }
    return so_far;
}

static bool only_silences_errors(const shell_node *node) {
    const shell_redirection *first = node->redirections;
    return !first || (!first->next && first->kind == SHELL_WRITE && first->descriptor != '0' &&
                      strcmp(first->target->text, "/dev/null") == 0);
}

/* zsh runs a pipeline's last command in the shell itself, and bash does not. */
static outcome run_pipeline(review *r, const shell_node *node, const states *entry) {
    outcome last = {0};
    file_lists lists = {0};
    for (const shell_node *child = node->children; child; child = child->next) {
        bool direct = child->kind == SHELL_SIMPLE && entry->count == 1 && !child->pipes_errors &&
                      only_silences_errors(child);
        const shell_word *reader = child->next ? child->next->words : NULL;
        lists = (file_lists){.input = lists.output,
                             .piped = child != node->children,
                             .wanted = reader && strcmp(reader->text, "xargs") == 0};
        last = run_node(r, child, entry, direct ? &lists : NULL);
    }
    states after = merged(r, either(r, &last), entry);
    return (outcome){after, after};
}

static outcome run_not(review *r, const shell_node *node, const states *entry) {
    outcome inner = run_node(r, node->children, entry, NULL);
    return (outcome){inner.failed, inner.succeeded};
}

static outcome run_subshell(review *r, const shell_node *node, const states *entry) {
    run_node(r, node->children, entry, NULL);
    return (outcome){*entry, *entry};
}

static outcome run_if(review *r, const shell_node *node, const states *entry) {
    states undecided = *entry, after = {0};
    const shell_node *child = node->children;
    for (; child && child->next; child = child->next->next) {
        outcome test = run_node(r, child, &undecided, NULL);
        outcome branch = run_node(r, child->next, taken(&test.succeeded, &test.failed), NULL);
        after = merged(r, either(r, &branch), &after);
        undecided = *taken(&test.failed, &test.succeeded);
    }
    outcome otherwise =
        child ? run_node(r, child, &undecided, NULL) : (outcome){.succeeded = undecided};
    after = merged(r, either(r, &otherwise), &after);
    return (outcome){after, after};
}

/* Only the first turn is followed, which is enough to find hazards but not to rule them out. */
static outcome run_while(review *r, const shell_node *node, const states *entry) {
    doubt(r);
    return run_if(r, node, entry);
}

static states run_turn(review *r, const shell_node *node, states before, argument value) {
    for (size_t i = 0; i < before.count; i++) {
        shell_state *state = &before.items[i];
        if (state->variables && strcmp(state->variables->name, node->assignments->name) == 0)
            state->variables = state->variables->older;
        bind(r, state, node->assignments->name, value);
    }
    outcome turn = run_node(r, node->children, &before, NULL);
    return either(r, &turn);
}

static outcome run_for(review *r, const shell_node *node, const states *entry) {
    if (!node->assignments)
        return run_subshell(r, node, entry);
    arguments values = {0};
    for (size_t i = 0; i < entry->count && (i == 0 || may_repeat(r, node)); i++)
        for (const shell_assignment *each = node->assignments; each; each = each->next)
            add_arguments(&values, r, &entry->items[i], each->value);
    states now = *entry;
    for (size_t i = 0; i < values.count; i++) {
        if (i > 0 && !may_repeat(r, node))
            break;
        states after = run_turn(r, node, now, values.items[i]);
        /* Where the turns are not certain, one must not prepare anything for the next. */
        bool uncertain = values.items[i].many || entry->count > 1;
        const binding *own = after.items[0].variables, *old = now.items[0].variables;
        bool unchanged = after.count == 1 && after.items[0].folder == now.items[0].folder && own &&
                         strcmp(own->name, node->assignments->name) == 0 &&
                         (own->older == old || (old && own->older == old->older));
        doubt_if(r, uncertain && !unchanged);
        now = after;
        if (uncertain && i + 1 == values.count)
            for (size_t j = 0; j < now.count; j++)
                bind(r, &now.items[j], node->assignments->name,
                     (argument){.text = "", .computed = true});
    }
    return (outcome){now, now};
}

static outcome (*const COMPOUNDS[])(review *, const shell_node *, const states *) = {
    [SHELL_SEQUENCE] = run_sequence,
    [SHELL_PIPELINE] = run_pipeline,
    [SHELL_NOT] = run_not,
    [SHELL_SUBSHELL] = run_subshell,
    [SHELL_IF] = run_if,
    [SHELL_WHILE] = run_while,
    [SHELL_FOR] = run_for,
};

static outcome run_node(review *r, const shell_node *node, const states *entry, file_lists *lists) {
    outcome result = {0};
    size_t outer_command = r->command;
    r->command = ++r->commands_seen;
    for (size_t i = 0; i < entry->count && (node->kind == SHELL_SIMPLE || node->redirections);
         i++) {
        if (i > 0 && !may_repeat(r, node))
            break;
        if (node->kind == SHELL_SIMPLE)
            run_simple(r, &result, node, entry->items[i], lists);
        else
            redirect(r, &entry->items[i], node->redirections);
    }
    if (node->kind != SHELL_SIMPLE) {
        result = COMPOUNDS[node->kind](r, node, entry);
        if (node->redirections)
            result.failed = merged(r, result.failed, entry);
    }
    r->command = outer_command;
    return result;
}

void flow_review(const scope *s, text line) {
    review *r = s->review;
    shell_script script;
    if (shell_parse(&script, r->memory, line) != SAYSO_OK) {
        hazard(r, RISK_MEDIUM, "Cannot be read. %s", sayso_last_error());
        return;
    }
    states entry =
        only((shell_state){.folder = s->folder, .logical = s->logical ? s->logical : s->folder});
    run_node(r, script.root, &entry, NULL);
}
