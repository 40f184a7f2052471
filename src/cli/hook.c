/* sayso hook. Hosts run the call if a hook fails, unless its exit status is 2, so no other status
 * but 0 may come of answering one. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "input.h"
#include "memory.h"
#include "report.h"
#include "supervisor.h"
#include "terminal.h"

/* The grace covers a wait for a locked log. Together they are under the 30 s that many hosts'
 * examples allow. */
enum { USUAL_TIMEOUT_MS = 20000, GRACE_MS = 4000 };

static void *allocate(size_t size) {
    return allocated(malloc(size));
}

static char *answer_input(const void *options) {
    /* Jansson would go on without the value, and a rule might then miss. An abort denies. */
    json_set_alloc_funcs(allocate, free);
    input source;
    char *reply = NULL;
    if (input_open(&source, NULL) == SAYSO_OK && input_read_all(&source) == SAYSO_OK &&
        sayso_hook_answer(&reply, options, source.bytes, source.length) != SAYSO_OK)
        reply = NULL;
    /* A host whose write fails may not read the reply. */
    while (source.length == INPUT_CAPACITY && input_read_all(&source) == SAYSO_OK)
        continue;
    input_close(&source);
    return reply;
}

static int answer(sayso_hook_options options) {
    char *refusal, *reply;
    if (options.timeout_ms == 0)
        options.timeout_ms = USUAL_TIMEOUT_MS;
    if (report_status(sayso_hook_refuse(&refusal, &options, NULL)) != SAYSO_OK)
        return SAYSO_INVALID; /* the options are wrong */
    sayso_string_free(refusal);
    refusal = NULL;
    const char *fault =
        supervisor_run(&reply, answer_input, &options, options.timeout_ms + GRACE_MS);
    int status = fault ? report_status(sayso_hook_refuse(&refusal, &options, fault)) : SAYSO_OK;
    if (status == SAYSO_OK && *(fault ? refusal : reply))
        report_json(fault ? refusal : reply);
    free(reply);
    sayso_string_free(refusal);
    return status == SAYSO_OK && report_flush() == SAYSO_OK
               ? SAYSO_OK
               : fail(SAYSO_INVALID, "The hook could not give its answer.");
}

/* A hook with a broken configuration would hold back every call. */
static int check_configuration(const char *path) {
    sayso_runtime *runtime;
    sayso_reviewer *reviewer = NULL;
    const sayso_runtime_options options = {.size = sizeof options, .config = path};
    int status = sayso_runtime_new(&runtime, &options);
    if (status == SAYSO_OK)
        status = sayso_reviewer_new(&reviewer, runtime, NULL);
    sayso_reviewer_free(reviewer);
    sayso_runtime_free(runtime);
    return report_status(status);
}

static int edit(const session *current, sayso_hook_options options, bool installs) {
    char program[PATH_MAX], *path;
    options.program = realpath("/proc/self/exe", program);
    if (installs)
        TRY(check_configuration(options.config));
    TRY(report_status((installs ? sayso_hook_install : sayso_hook_uninstall)(&path, &options)));
    if (current->wants_json) {
        report_value(json_pack("{ss ss sb so?}", "status", "ok", "host", options.host, "installed",
                               installs, "file", json_string(path)));
    } else {
        fputs(installs ? "The hook is in " : "No hook of sayso's is left in ", stdout);
        terminal_put(stdout, path);
        puts(installs ? ". Restart the agent; `sayso log` shows the verdicts." : ".");
    }
    if (installs && strcmp(options.host, "codex") == 0)
        report_message("Codex skips the hook until you trust it, with /hooks.");
    sayso_string_free(path);
    return SAYSO_OK;
}

static int read_options(sayso_hook_options *out, const arguments *given) {
    const char *optional = arguments_value(given, FLAG_OPTIONAL_CONFIG);
    *out = (sayso_hook_options){.size = sizeof *out,
                                .config = arguments_value(given, FLAG_CONFIG),
                                .dry_run = arguments_value(given, FLAG_DRY_RUN) != NULL};
    if (out->config && !*out->config)
        return fail(SAYSO_INVALID, "--config is empty. Give it a file.");
    if (optional && !out->config)
        out->config = access(optional, F_OK) != 0 && errno == ENOENT ? "" : optional;
    return session_read_timeout(&out->timeout_ms, arguments_value(given, FLAG_REVIEW_TIMEOUT));
}

int run_hook(session *current, const arguments *given) {
    sayso_hook_options options;
    TRY(read_options(&options, given));
    const char *first = "";
    size_t count = 0;
    for (size_t i = 0; i < given->count; i++)
        if (given->items[i].flag == FLAG_NONE && count++ == 0)
            first = given->items[i].value;
    options.host = arguments_value(given, FLAG_NONE);
    bool installs = strcmp(first, "install") == 0,
         edits = installs || strcmp(first, "uninstall") == 0;
    if (count != (edits ? 2 : 1))
        return fail(SAYSO_INVALID,
                    "Write `sayso hook [install|uninstall] HOST`, where HOST is claude, "
                    "codex, gemini or cursor.");
    if (edits)
        return edit(current, options, installs);
    if (isatty(STDIN_FILENO))
        return fail(SAYSO_INVALID,
                    "This is what the agent runs. To set that up, write `sayso hook install %s`.",
                    first);
    return answer(options);
}
