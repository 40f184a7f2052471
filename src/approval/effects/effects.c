#include "approval/effects/effects.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "approval/effects/git.h"
#include "approval/effects/places.h"
#include "approval/effects/tools.h"
#include "base/files.h"

/* Variables that move the settings of an agent or of sayso. */
static const struct {
    const char *variable, *below;
} MOVED_SETTINGS[] = {
    {"SAYSO_HOME", ""},          {"SAYSO_CONFIG", ""},         {"XDG_CONFIG_HOME", "/sayso"},
    {"XDG_DATA_HOME", "/sayso"}, {"XDG_STATE_HOME", "/sayso"}, {"CLAUDE_CONFIG_DIR", ""},
    {"CODEX_HOME", ""},
};

static const char *resolved(const scope *s, const char *path) {
    place p;
    return path && place_find(&p, s, path, true) ? p.real : NULL;
}

static void guard(const scope *process, const char *path) {
    const char *real = resolved(process, path);
    if (real)
        arena_push(process->review->memory, &process->review->settings, real);
}

static bool may_be_workspace(review *r, const char *folder) {
    return folder && r->home && !path_is_vital(r, folder);
}

static scope survey(review *r, const effects_call *call) {
    char own_folder[PATH_MAX];
    scope process = {.review = r, .folder = getcwd(own_folder, sizeof own_folder)};
    r->home = resolved(&process, environment_value("HOME"));
    for (size_t i = 0; i < call->config_count; i++)
        guard(&process, call->config_paths[i]);
    for (size_t i = 0; i < COUNT_OF(MOVED_SETTINGS); i++) {
        const char *value = environment_value(MOVED_SETTINGS[i].variable);
        if (value)
            guard(&process, arena_format(r->memory, "%s%s", value, MOVED_SETTINGS[i].below));
    }
    place cwd;
    if (!place_find(&cwd, &process, call->cwd && call->cwd[0] ? call->cwd : ".", true))
        return (scope){.review = r};
    const char *folder = cwd.real;
    const char *root = git_root(git_find(r, folder));
    r->workspace_is_git = may_be_workspace(r, root);
    r->workspace = r->workspace_is_git ? root : may_be_workspace(r, folder) ? folder : NULL;
    return (scope){.review = r, .folder = folder, .logical = cwd.named};
}

effects_report effects_review(arena *memory, const effects_call *call,
                              const effects_extension *extension) {
    review *r = arena_new(memory, review, 1);
    *r = (review){.memory = memory,
                  .extension = extension,
                  .disk_budget = DISK_BUDGET,
                  .repeat_budget = REPEAT_BUDGET,
                  .word_budget = WORD_BUDGET,
                  .command = 1,
                  .commands_seen = 1};
    scope start = survey(r, call);
    tools_review(&start, call->tool, call->arguments);

    doubt_if(r, r->changes_ignore_rules && r->uses_ignore_rules);
    if (r->reads_secret && r->uses_network)
        hazard(r, RISK_CRITICAL,
               "Takes a secret and uses the network, so it could send the secret out.");
    effects_report report = {EFFECTS_HARMLESS, r->findings, r->finding_count};
    if (r->catastrophic)
        report.verdict = EFFECTS_CATASTROPHIC;
    else if (r->finding_count > 0)
        report.verdict = EFFECTS_FINDINGS;
    else if (r->doubts > 0)
        report.verdict = EFFECTS_NO_OPINION;
    return report;
}
