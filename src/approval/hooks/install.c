/* Adds our handlers to a host's settings, and takes them out. */
#include <math.h>
#include <unistd.h>

#include "approval/hooks/hook.h"
#include "approval/hooks/settings_file.h"
#include "approval/members.h"
#include "approval/shell/shell.h"
#include "approval/verdict.h"
#include "base/files.h"
#include "base/pattern.h"
#include "config/source.h"

/* The first leaves a model reviewer its whole 90 s. The host waits longer than the hook ever does.
 */
enum { INSTALLED_TIMEOUT_MS = 95000, HOST_MARGIN_SECONDS = 15 };

typedef struct {
    arena memory;
    const hook_host *host;
    sayso_hook_options options;
    const char *command; /* NULL to uninstall */
} installation;

static const char *shell_quoted(arena *memory, const char *word) {
    static pattern plain = PATTERN("\\A[a-z0-9_/.+-]++\\z"), quote = PATTERN("'");
    return pattern_matches(&plain, text_of(word))
               ? word
               : arena_format(memory, "'%s'",
                              pattern_replace(memory, &quote, text_of(word), "'\\''").bytes);
}

static bool is_utf8(const char *string) {
    json_t *value = json_string(string);
    bool valid = value;
    json_decref(value);
    return valid;
}

/* It names the configuration, because a project's own settings can set the hook's variables. */
static int write_command(installation *self) {
    const sayso_hook_options *options = &self->options;
    const char *program = options->program;
    config_source source = source_locate(&self->memory, options->config);
    if (!program || program[0] != '/' || !source.path || !is_utf8(program) || !is_utf8(source.path))
        return error_invalid("A hook needs the absolute path of the sayso program and the path of "
                             "a configuration, both in UTF-8.");
    self->command = arena_format(
        &self->memory, "%s hook %s%s --%s %s --timeout %.0f", shell_quoted(&self->memory, program),
        self->host->name, options->dry_run ? " --dry-run" : "",
        source.is_optional ? "optional-config" : "config", shell_quoted(&self->memory, source.path),
        ceil(options->timeout_ms));
    return SAYSO_OK;
}

static bool is_ours(installation *self, const json_t *handler) {
    const char *command = member_string(handler, "command");
    shell_script script;
    if (!command || shell_parse(&script, &self->memory, text_of(command)) != SAYSO_OK ||
        script.commands.count != 1)
        return false;
    const shell_word *program = script.commands.items[0]->words;
    const shell_word *verb = program ? program->next : NULL;
    if (!verb || !verb->next || strcmp(verb->text, "hook") != 0 ||
        strcmp(verb->next->text, self->host->name) != 0)
        return false;
    const char *slash = strrchr(program->text, '/');
    return strcmp(slash ? slash + 1 : program->text, "sayso") == 0 ||
           (self->options.program && strcmp(program->text, self->options.program) == 0);
}

static json_t *new_entry(const installation *self, const hook_event *event) {
    const hook_host *host = self->host;
    json_int_t seconds = (json_int_t)ceil(self->options.timeout_ms / 1000) + HOST_MARGIN_SECONDS;
    json_t *handler =
        json_pack("{ss* ss sI}", "type", host->lists_handlers ? NULL : "command", "command",
                  self->command, "timeout", seconds * host->units_a_second);
    if (host->fail_closed && event->reply && !self->options.dry_run)
        json_object_update_new(handler, json_loads(host->fail_closed, 0, NULL));
    json_t *entry = json_pack("{ss*}", "matcher", event->matcher);
    if (host->lists_handlers)
        json_object_update_new(entry, handler);
    else
        json_object_set_new(entry, "hooks", json_pack("[o]", handler));
    return entry;
}

/* Leaves one entry that equals `wanted` where it is, and says whether there was one. */
static bool remove_ours(installation *self, json_t *list, const json_t *wanted) {
    bool kept = false;
    for (size_t i = json_array_size(list); i-- > 0;) {
        json_t *entry = json_array_get(list, i), *group = json_object_get(entry, "hooks");
        if (!kept && json_equal(entry, wanted)) {
            kept = true;
            continue;
        }
        size_t members = json_array_size(group);
        remove_ours(self, group, NULL);
        if (is_ours(self, entry) || (members > 0 && json_array_size(group) == 0))
            json_array_remove(list, i);
    }
    return kept;
}

static int edit_event(installation *self, json_t *hooks, const hook_event *event,
                      const char *path) {
    json_t *list = json_object_get(hooks, event->name);
    if (list && !json_is_array(list))
        return error_invalid("In %s, hooks.%s is not an array. Mend it first.", path, event->name);
    size_t before = json_array_size(list);
    json_t *wanted = self->command && event->is_installed ? new_entry(self, event) : NULL;
    if (!remove_ours(self, list, wanted) && wanted) {
        if (!list)
            json_object_set_new(hooks, event->name, list = json_array());
        json_array_append(list, wanted);
    }
    if (before > 0 && json_array_size(list) == 0)
        json_object_del(hooks, event->name);
    json_decref(wanted);
    return SAYSO_OK;
}

static int add_file_members(const installation *self, settings_file *file) {
    if (!self->command || !self->host->file_members)
        return SAYSO_OK;
    json_t *members = json_loads(self->host->file_members, 0, NULL), *value;
    const char *key;
    int status = SAYSO_OK;
    json_object_foreach(members, key, value) {
        if (status == SAYSO_OK && !json5_member(file->root, text_of(key)))
            status = settings_file_set(file, key, value);
    }
    json_decref(members);
    return status;
}

static int edit_hooks(installation *self, settings_file *file, json_t *hooks, const json_t *old) {
    if (!json_is_object(hooks))
        return error_invalid("In %s, hooks is not an object. Mend it first.", file->path);
    for (const hook_event *event = self->host->events; event->name; event++)
        TRY(edit_event(self, hooks, event, file->path));
    if (old ? json_equal(old, hooks) : json_object_size(hooks) == 0)
        return SAYSO_OK;
    /* Cursor's file is not valid without the member. */
    bool is_needed = json_object_size(hooks) > 0 || self->host->file_members;
    TRY(settings_file_set(file, "hooks", is_needed ? hooks : NULL));
    TRY(add_file_members(self, file));
    return settings_file_save(file);
}

static int edit_file(installation *self, const char *path) {
    settings_file file;
    json_t *old = NULL;
    int status = settings_file_open(&file, &self->memory, path, self->host->takes_comments);
    if (status == SAYSO_OK)
        status = settings_file_get(&old, &file, "hooks");
    json_t *hooks = old ? json_deep_copy(old) : json_object();
    if (status == SAYSO_OK)
        status = edit_hooks(self, &file, hooks, old);
    json_decref(hooks);
    json_decref(old);
    settings_file_close(&file);
    return status;
}

static int edit_host(char **out, installation *self, const sayso_hook_options *given, bool adds) {
    TRY(hook_options_read(&self->options, &self->host, given, INSTALLED_TIMEOUT_MS));
    if (adds)
        TRY(write_command(self));
    const char *moved = self->host->variable ? environment_value(self->host->variable) : NULL;
    const char *path =
        arena_format(&self->memory, "%s/%s", moved ? moved : files_home(&self->memory),
                     moved ? self->host->moved_file : self->host->usual_file);
    if (adds || access(path, F_OK) == 0)
        TRY(edit_file(self, path));
    return string_give(out, path);
}

static int edit(char **out, const sayso_hook_options *options, bool adds) {
    *out = NULL;
    installation self = {0};
    int status = edit_host(out, &self, options, adds);
    arena_free(&self.memory);
    return status;
}

int sayso_hook_install(char **path, const sayso_hook_options *options) {
    return edit(path, options, true);
}

int sayso_hook_uninstall(char **path, const sayso_hook_options *options) {
    return edit(path, options, false);
}
