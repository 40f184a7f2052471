#include "approval/rules.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "approval/members.h"
#include "approval/request.h"
#include "approval/spellings.h"
#include "base/pattern.h"
#include "config/fields.h"

/* A call, with its command line split into simple commands if it has one that parses. */
typedef struct {
    arena *memory;
    const tool_call *call;
    const char *key; /* of the command line, or NULL */
    text line;
    shell_script script;
    spellings commands;
    const char *real_cwd;
    struct {
        const char **items; /* with links resolved; NULL for one that cannot be told */
        size_t count, capacity;
    } elsewhere; /* the folders other than cwd in which a command may run */
} subject;

static bool has_word(const shell_node *command, pattern *wanted) {
    for (const shell_word *word = command->words; word; word = word->next)
        if (pattern_matches(wanted, text_of(word->text)))
            return true;
    return false;
}

static const char *absolute(arena *memory, const char *folder, const char *path) {
    return path[0] == '/' ? path : arena_format(memory, "%s/%s", folder, path);
}

/* Only the first move is followed, since a later one starts from a folder that may vary. */
static void add_move(subject *self, const char *folder) {
    const char *real = NULL;
    if (folder && self->elsewhere.count == 0)
        real = realpath(absolute(self->memory, self->call->cwd, folder),
                        arena_new(self->memory, char, PATH_MAX));
    arena_push(self->memory, &self->elsewhere, real);
}

static subject split(arena *memory, const tool_call *call) {
    static const char *const folder_keys[] = {"dir_path", "directory", "workdir", "cwd",
                                              "working_directory"};
    static pattern mover = PATTERN("\\A(?:cd|pushd|popd)\\z");
    subject self = {memory, call, .key = call_command_key(call)};
    self.real_cwd = realpath(call->cwd, arena_new(memory, char, PATH_MAX));
    self.commands.memory = memory;
    if (call_has_command(call)) {
        spellings_add(&self.commands, call->arguments);
        spellings_add(&self.commands, json_object_get(call->arguments, "command"));
        spellings_add(&self.commands, json_object_get(call->arguments, "cmd"));
    }
    for (size_t i = 0; i < COUNT_OF(folder_keys); i++) {
        const char *folder = member_string(call->arguments, folder_keys[i]);
        if (call_has_command(call) && folder && *folder && strcmp(folder, call->cwd) != 0)
            add_move(&self, folder);
    }
    if (!self.key)
        return self;
    self.line = compact_entry(memory, json_object_get(call->arguments, self.key));
    if (shell_parse(&self.script, memory, self.line) != SAYSO_OK)
        self.script = (shell_script){0};
    for (size_t i = 0; i < self.script.commands.count; i++) {
        const shell_node *command = self.script.commands.items[i];
        const shell_word *target = command->words ? command->words->next : NULL;
        if (has_word(command, &mover))
            add_move(&self, target && !target->next ? target->text : NULL);
    }
    return self;
}

/* New arguments, with another command line. */
static json_t *with_line(const subject *self, const char *key, text line) {
    json_t *given = self->call->arguments;
    json_t *arguments = json_is_object(given) ? json_copy(given) : json_object();
    json_object_set_new(arguments, key, json_stringn(line.length ? line.bytes : "", line.length));
    return arguments;
}

static match test(const rule *self, const json_t *arguments) {
    match weakest = MATCH_YES;
    for (size_t i = 0; i < self->when.count && weakest != MATCH_NO; i++) {
        match found = condition_test(self->when.items[i], arguments);
        weakest = found < weakest ? found : weakest;
    }
    return weakest;
}

static match test_line(const rule *self, const subject *on, const char *key, text line) {
    json_t *arguments = with_line(on, key, line);
    match found = test(self, arguments);
    json_decref(arguments);
    return found;
}

bool rules_name_tool(const char *wildcard, const char *tool) {
    return fnmatch(wildcard, tool, 0) == 0 ||
           (tool_is_shell(tool) && strcmp(wildcard, "Bash") == 0);
}

/* A slip in a name must not turn a rule that holds calls back into one that does nothing. */
static bool names_loosely(const char *wildcard, const char *tool) {
    return fnmatch(wildcard, tool, FNM_CASEFOLD) == 0 ||
           (tool_is_shell(tool) && (tool_is_shell(wildcard) || strcasecmp(wildcard, "Bash") == 0));
}

static bool applies(const rule *self, const subject *on) {
    bool allows = self->decision == DECISION_ALLOW;
    if (!(allows ? rules_name_tool : names_loosely)(self->tool, on->call->tool))
        return false;
    if (!self->cwd)
        return true;
    for (size_t i = 0; i < on->elsewhere.count; i++)
        if (allows || !on->elsewhere.items[i] || fnmatch(self->cwd, on->elsewhere.items[i], 0) == 0)
            return !allows;
    return (on->real_cwd && fnmatch(self->cwd, on->real_cwd, 0) == 0) ||
           (!strstr(on->call->cwd, "/..") && fnmatch(self->cwd, on->call->cwd, 0) == 0);
}

/* With links resolved as far as it exists. Empty if it goes through a link to nothing. */
static text real_path(const subject *on, const char *path) {
    const char *whole = absolute(on->memory, on->call->cwd, path);
    char head[PATH_MAX], real[PATH_MAX];
    snprintf(head, sizeof head, "%s", whole);
    while (!realpath(head, real)) {
        if (readlink(head, real, sizeof real) > 0)
            return text_of("");
        char *slash = strrchr(head, '/');
        if (!slash || slash == head)
            return text_of(whole);
        *slash = '\0';
    }
    return text_join(on->memory, text_of(real), "", text_of(whole + strlen(head)));
}

static const char *const path_keys[] = {"file_path",   "path",     "absolute_path",
                                        "target_file", "filePath", "notebook_path"};

static bool catches_path(const rule *self, const subject *on) {
    for (size_t i = 0; i < COUNT_OF(path_keys); i++) {
        const char *path = member_string(on->call->arguments, path_keys[i]);
        if (path && test_line(self, on, path_keys[i], real_path(on, path)) != MATCH_NO)
            return true;
    }
    return false;
}

/* A link in an allowed folder may lead out of it, so the rule must hold for the path's target too:
 * as it is, or as seen from cwd. */
static bool allows_target(const rule *self, const subject *on, const char *key) {
    const char *path = member_string(on->call->arguments, key);
    if (!path)
        return true;
    const text real = real_path(on, path);
    const char *folder =
        arena_format(on->memory, "%s/", on->real_cwd ? on->real_cwd : on->call->cwd);
    if (test_line(self, on, key, real) == MATCH_YES)
        return true;
    if (strncmp(real.bytes, folder, strlen(folder)) != 0)
        return false;
    const char *inside = real.bytes + strlen(folder);
    const char *start = path[0] == '/' ? on->call->cwd : strncmp(path, "./", 2) == 0 ? "." : NULL;
    return test_line(self, on, key,
                     text_of(start ? absolute(on->memory, start, inside) : inside)) == MATCH_YES;
}

/* An ask or a deny holds for the whole line or any command in it. Where a host has the line under
 * `cmd`, a rule written for `command` holds too. */
static bool catches(const rule *self, const subject *on) {
    bool caught = test(self, on->call->arguments) != MATCH_NO || catches_path(self, on);
    bool has_cmd = json_object_get(on->call->arguments, "cmd");
    for (size_t i = 0; !caught && i < on->commands.count; i++)
        caught = test_line(self, on, "command", on->commands.items[i]) != MATCH_NO ||
                 (has_cmd && test_line(self, on, "cmd", on->commands.items[i]) != MATCH_NO);
    return caught;
}

static bool is_command_part(const subject *on, const char *key) {
    return call_has_command(on->call) && (!json_is_object(on->call->arguments) ||
                                          strcmp(key, "command") == 0 || strcmp(key, "cmd") == 0);
}

/* A pattern never vouches for a whole command line, or for a path that climbs back out. */
static bool allows_whole(const rule *self, const subject *on) {
    static pattern climb = PATTERN("(?:\\A|/)\\.\\.(?:/|\\z)");
    bool has_pattern = false;
    for (size_t i = 0; i < self->when.count; i++) {
        const char *key;
        text searched = condition_searched(&key, self->when.items[i], on->call->arguments);
        if (searched.bytes && (is_command_part(on, key) || pattern_matches(&climb, searched)))
            return false;
        has_pattern |= searched.bytes != NULL;
    }
    bool allowed = test(self, on->call->arguments) == MATCH_YES;
    for (size_t i = 0; allowed && has_pattern && i < COUNT_OF(path_keys); i++)
        allowed = allows_target(self, on, path_keys[i]);
    return allowed;
}

/* Its words say all that it does: none is computed, is a script for another shell, or leaves a
 * folder that it has just named. */
static bool is_plain(const shell_node *command) {
    static pattern script = PATTERN("[;&|<>`\\n#]|\\$\\("),
                   climb = PATTERN("[^./]/(?:\\.?/)*+\\.\\.(?:/|\\z)");
    bool has_shell = false;
    for (const shell_word *word = command->words; word; word = word->next) {
        if (word->computed)
            return false;
        has_shell |= word_is_shell(word);
    }
    return command->words && !has_word(command, &climb) &&
           !(has_shell && has_word(command, &script));
}

static const rule *find_cover(const rule_list *rules, const subject *on,
                              const shell_node *command) {
    text written = command_joined(on->memory, command->words, true);
    for (const rule *each = rules->items; each < rules->items + rules->count; each++)
        if (each->decision == DECISION_ALLOW && applies(each, on) &&
            test_line(each, on, on->key, written) == MATCH_YES)
            return is_plain(command) ? each : NULL;
    return NULL;
}

/* Overwrites the command's words in `copy` with one that does nothing. Inside backquotes the parser
 * works on a copy of its own, and then this fails. */
static bool blank_out(char *copy, text line, const shell_node *command) {
    for (const shell_word *word = command->words; word; word = word->next) {
        size_t start = (uintptr_t)word->source.bytes - (uintptr_t)line.bytes;
        if (start >= line.length)
            return false;
        memset(copy + start, ' ', word->source.length);
        copy[start] = word == command->words ? ':' : ' ';
    }
    return true;
}

static effects_report probe_line(effects_probe probe, const subject *on, text line) {
    json_t *arguments = with_line(on, on->key, line);
    effects_report report = probe.review(probe.context, arguments);
    json_decref(arguments);
    return report;
}

static bool finds_no_more(effects_report whole, effects_report part) {
    size_t shared = 0;
    for (size_t i = 0; i < whole.count; i++) {
        size_t j = 0;
        while (j < part.count && strcmp(whole.findings[i].sentence, part.findings[j].sentence) != 0)
            j++;
        shared += j < part.count;
    }
    return shared == whole.count;
}

/* Rules may cover a line's commands one by one. What is left (other commands, redirections,
 * assignments, and a shell tool's other arguments) must be harmless, both alone and beside them. */
static const rule *cover_line(const rule_list *rules, const subject *on, effects_probe probe) {
    const rule *first = NULL;
    char *rest = text_copy(on->memory, on->line);
    text_builder covered = {.memory = on->memory};
    bool is_all_covered =
        !tool_is_shell(on->call->tool) || json_object_size(on->call->arguments) == 1;
    for (size_t i = 0; i < on->script.commands.count; i++) {
        const shell_node *command = on->script.commands.items[i];
        const rule *cover = find_cover(rules, on, command);
        is_all_covered &= cover && !command->assignments && !command->redirections;
        if (!cover)
            continue;
        if (!blank_out(rest, on->line, command))
            return NULL;
        first = first ? first : cover;
        text_append(&covered, command_joined(on->memory, command->words, true));
        text_append(&covered, text_of("\n"));
    }
    if (!first || (is_all_covered && on->script.commands.count == 1))
        return first;
    bool is_safe =
        (is_all_covered ||
         probe_line(probe, on, (text){rest, on->line.length}).verdict == EFFECTS_HARMLESS) &&
        finds_no_more(probe_line(probe, on, on->line), probe_line(probe, on, text_built(&covered)));
    return is_safe ? first : NULL;
}

const rule *rules_match(const rule_list *rules, arena *memory, const tool_call *call,
                        effects_probe probe) {
    if (rules->count == 0)
        return NULL;
    subject on = split(memory, call);
    const rule *strictest = NULL;
    for (const rule *each = rules->items; each < rules->items + rules->count; each++)
        if ((!strictest || each->decision > strictest->decision) && applies(each, &on) &&
            (each->decision == DECISION_ALLOW ? allows_whole : catches)(each, &on))
            strictest = each;
    return strictest || !on.key ? strictest : cover_line(rules, &on, probe);
}

static int read_words(const char **out, const json5 *entry, const char *key) {
    const json5 *field;
    TRY(field_get(&field, entry, key, JSON5_STRING));
    if (field && text_trimmed(field->string).length == 0)
        return field_invalid(field, "is blank. Fill it in");
    *out = field ? field->string.bytes : NULL;
    return SAYSO_OK;
}

int rules_read_tool(const char **out, const json5 *entry) {
    TRY(read_words(out, entry, "tool"));
    if (!*out)
        return field_invalid(entry, "needs a tool, such as \"Bash\" or \"mcp__*\"");
    if (text_trimmed(text_of(*out)).length != strlen(*out))
        return field_invalid(json5_member(entry, text_of("tool")),
                             "starts or ends with white space. Take it out");
    if (strchr(*out, '|'))
        return field_invalid(json5_member(entry, text_of("tool")),
                             "is a name or a wildcard, and cannot hold |. Write an entry for each");
    return SAYSO_OK;
}

static effects_report probe_example(void *memory, const json_t *arguments) {
    return effects_review(memory, &(effects_call){.tool = "Bash", .arguments = arguments}, NULL);
}

/* An example goes the way of a real call, so one with a chained command shows what happens. */
static int check_examples(rule self, const json5 *entry, const char *key, bool must_match) {
    const json5 *examples;
    TRY(field_get(&examples, entry, key, JSON5_ARRAY));
    const char *tool =
        rules_name_tool(self.tool, "Bash") || tool_is_shell(self.tool) ? "Bash" : "other";
    self.tool = "*";
    self.cwd = NULL;
    for (size_t i = 0; examples && i < examples->children.count; i++) {
        const json5 *example = examples->children.items[i];
        arena memory = {0};
        tool_call call = {.tool = tool, .arguments = json5_to_json(example), .cwd = "/"};
        bool matches = rules_match(&(rule_list){&self, 1, 1}, &memory, &call,
                                   (effects_probe){probe_example, &memory});
        json_decref(call.arguments);
        arena_free(&memory);
        if (matches != must_match)
            return field_invalid(example, must_match ? "does not match its rule. Mend one of them"
                                                     : "matches its rule. Mend one of them");
    }
    return SAYSO_OK;
}

static int read_rule(rule *out, arena *memory, const json5 *entry) {
    static const char *const keys[] = {"tool",          "cwd",   "when",     "decision",
                                       "justification", "match", "notMatch", NULL},
                             *const decisions[] = {"allow", "ask", "deny", NULL},
                             *const verbs[] = {"allows", "asks about", "forbids"};
    const json5 *when;
    size_t decision = 0;
    TRY(field_only(entry, keys));
    TRY(rules_read_tool(&out->tool, entry));
    TRY(read_words(&out->cwd, entry, "cwd"));
    if (out->cwd && !strchr("/*", out->cwd[0]))
        return field_invalid(json5_member(entry, text_of("cwd")), "must start with / or *");
    TRY(field_choice(&decision, entry, "decision", decisions));
    out->decision = (review_decision)(DECISION_ALLOW + decision);
    TRY(read_words(&out->rationale, entry, "justification"));
    if (!out->rationale)
        out->rationale = arena_format(memory, "The rule on line %zu of the configuration %s this.",
                                      entry->line, verbs[decision]);
    TRY(field_get(&when, entry, "when", JSON5_ARRAY));
    for (size_t i = 0; when && i < when->children.count; i++) {
        const condition *next;
        TRY(condition_read(&next, memory, when->children.items[i]));
        arena_push(memory, &out->when, next);
    }
    TRY(check_examples(*out, entry, "match", true));
    return check_examples(*out, entry, "notMatch", false);
}

int rules_read(rule_list *out, arena *memory, const json5 *list) {
    for (size_t i = 0; list && i < list->children.count; i++) {
        rule next = {0};
        TRY(read_rule(&next, memory, list->children.items[i]));
        arena_push(memory, out, next);
    }
    return SAYSO_OK;
}
