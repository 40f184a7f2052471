/* From what a host writes to a hook, to what the hook prints. */
#include "approval/hooks/hook.h"

#include <stdio.h>

#include "approval/log/entries.h"
#include "approval/members.h"
#include "approval/reviewer.h"
#include "runtime/options.h"

enum { USUAL_TIMEOUT_MS = 20000, MOST_TIMEOUT_MS = 3600000 };

typedef struct {
    sayso_hook_options options;
    const hook_host *host;
    const hook_event *event;
    double start_ms;
    json_t *input;
    review_request request;
    sayso_runtime *runtime;
    sayso_reviewer *reviewer;
} hook;

int hook_options_read(sayso_hook_options *out, const hook_host **host,
                      const sayso_hook_options *given, double usual_timeout_ms) {
    TRY(options_read(out, sizeof *out, given));
    if (!(out->timeout_ms >= 0 && out->timeout_ms <= MOST_TIMEOUT_MS))
        return error_invalid("A hook's time limit must be above 0, and at most an hour.");
    if (out->timeout_ms == 0)
        out->timeout_ms = usual_timeout_ms;
    return host_find(host, out->host);
}

/* For input that does not parse, as when a tool's output is huge. Only the text before the first
 * nested object counts, since the agent writes what is inside those. */
static const hook_event *sniff_event(const hook_host *host, text input) {
    char start[1024], name[64];
    snprintf(start, sizeof start, " %.*s",
             (int)(input.length < sizeof start ? input.length : sizeof start),
             input.length ? input.bytes : "");
    const char *key = strstr(start, "\"hook_event_name\""), *opening = strchr(start, '{');
    const char *nested = opening ? strchr(opening + 1, '{') : NULL;
    return key && (!nested || key < nested) &&
                   sscanf(key, "\"hook_event_name\" : \"%63[A-Za-z]", name) == 1
               ? host_event(host, name)
               : NULL;
}

/* An event that we do not know is taken for the main one if it may carry a call. */
static int read_event(hook *self, text input) {
    static const hook_event other = {.name = "other"};
    int status = request_parse_json(&self->input, input, "hook's input");
    const char *name = member_string(self->input, "hook_event_name");
    self->event = self->input ? host_event(self->host, name) : sniff_event(self->host, input);
    if (!self->event && name && !json_object_get(self->input, "tool_name") &&
        !json_object_get(self->input, "command"))
        self->event = &other;
    for (const hook_event *each = self->host->events; !self->event && each->name; each++)
        if (each->payload == CARRIES_TOOL && json_object_get(self->input, "tool_name"))
            self->event = each;
    if (!self->event)
        self->event = self->host->events;
    return status;
}

static json_t *new_call(const hook *self) {
    const json_t *input = self->input;
    json_t *arguments = json_object_get(input, "tool_input");
    const char *tool = member_string(input, "tool_name");
    const char *server = member_string(input, "mcp_server_name");
    switch (self->event->payload) {
    case CARRIES_COMMAND:
        return json_pack("{ss s{sO*}}", "tool", "Shell", "arguments", "command",
                         json_object_get(input, "command"));
    case CARRIES_FILE:
        return json_pack("{ss s{sO?}}", "tool", "Read", "arguments", "file_path",
                         json_object_get(input, "file_path"));
    case CARRIES_MCP: /* named as the other hosts do, so that it cannot pass for a built-in tool */
        return json_pack("{so* sO*}", "tool",
                         tool ? json_sprintf("mcp__%s__%s", server ? server : "", tool) : NULL,
                         "arguments", arguments);
    default:
        return json_pack("{ss* sO*}", "tool", tool, "arguments", arguments);
    }
}

static int read_call(hook *self) {
    const hook_host *host = self->host;
    json_t *call = new_call(self), *cwd = json_object_get(self->input, "cwd");
    if (!cwd || json_string_is(cwd, ""))
        cwd = json_array_get(json_object_get(self->input, "workspace_roots"), 0);
    json_object_update_new(call, json_pack("{sO* sO* sO*}", "cwd", cwd, "sessionId",
                                           json_object_get(self->input, host->session_key),
                                           "turnId", json_object_get(self->input, host->turn_key)));
    TRY(request_read(&self->request, call));
    const tool_call *read = &self->request.call;
    if (!json_is_object(read->arguments))
        return error_invalid("The tool's input is not an object.");
    if (tool_is_shell(read->tool) && !call_command_key(read) &&
        !json_is_array(json_object_get(read->arguments, "command")))
        return error_invalid("The call has no command.");
    return SAYSO_OK;
}

static int open_reviewer(hook *self) {
    const char *name = self->host->name;
    const sayso_runtime_options runtime = {.size = sizeof runtime, .config = self->options.config};
    const sayso_reviewer_options reviewer = {
        .size = sizeof reviewer,
        .log_as = self->options.dry_run ? arena_format(&self->request.memory, "%s, dry run", name)
                                        : name};
    TRY(sayso_runtime_new(&self->runtime, &runtime));
    return sayso_reviewer_new(&self->reviewer, self->runtime, &reviewer);
}

static int read_transcript(conversation *out, arena *memory, const tool_call *call, void *context) {
    (void)call;
    const hook *self = context;
    const char *path = member_string(self->input, "transcript_path");
    *out = (conversation){0};
    return path && *path ? transcript_read(out, memory, path, self->host->transcript) : SAYSO_OK;
}

static hook_answer review(hook *self) {
    static const hook_stance stances[] = {[DECISION_ALLOW] = STANCE_ALLOW,
                                          [DECISION_ASK] = STANCE_ASK,
                                          [DECISION_DENY] = STANCE_DENY};
    const model_context context = {.runtime = self->runtime,
                                   .deadline_ms = self->start_ms + self->options.timeout_ms,
                                   .history = read_transcript,
                                   .history_context = self};
    review_verdict verdict = reviewer_judge(self->reviewer, &self->request, &context);
    reviewer_record(self->reviewer, &self->request, &verdict, monotonic_ms() - self->start_ms);
    hook_answer answer = {stances[verdict.said.decision], verdict.said.rationale,
                          .ends_turn = verdict.by == BY_BREAKER};
    /* In plan mode the person wants no changes at all, however harmless. */
    if (verdict.by == BY_DEFAULT ||
        (answer.stance == STANCE_ALLOW && member_is(self->input, "permission_mode", "plan")))
        answer.stance = STANCE_NONE;
    return answer;
}

/* In these modes a call that ran was not a person's choice. */
static bool is_unattended(const hook *self) {
    return member_is(self->input, "permission_mode", "bypassPermissions") ||
           member_is(self->input, "permission_mode", "dontAsk") ||
           member_is(self->input, "permission_mode", "auto");
}

static int learn(hook *self) {
    TRY(read_call(self));
    TRY(open_reviewer(self));
    if (!self->reviewer->log_as || is_unattended(self))
        return SAYSO_OK;
    return entries_mark_ran(&self->reviewer->store, &self->request.call,
                            self->reviewer->policy.remembers_approvals && !self->options.dry_run);
}

static hook_answer hold_back(hook *self, hook_stance stance, const char *cause) {
    return (hook_answer){stance,
                         .reason = arena_format(&self->request.memory,
                                                "This call could not be reviewed. %s", cause)};
}

static hook_answer find_answer(hook *self, text input) {
    int status = read_event(self, input);
    if (!self->event->reply) {
        if (status == SAYSO_OK)
            learn(self); /* the tool has run, so a failure here must not disturb the agent */
        return (hook_answer){.stance = STANCE_NONE};
    }
    if (status != SAYSO_OK || read_call(self) != SAYSO_OK)
        return hold_back(self, STANCE_DENY, sayso_last_error());
    if (open_reviewer(self) != SAYSO_OK)
        return hold_back(self, STANCE_ASK, sayso_last_error());
    return review(self);
}

static int give_reply(char **out, hook *self, hook_answer answer) {
    if (!self->event->reply || self->options.dry_run)
        return string_give(out, self->host->silence);
    bool is_dropped = answer.stance == STANCE_ASK && self->event->drops_ask;
    if (is_dropped)
        answer.stance = STANCE_DENY;
    answer.reason =
        arena_format(&self->request.memory, "sayso: %s%s", answer.reason,
                     is_dropped ? " It needs the user's approval, which this hook cannot "
                                  "ask for. Do not work around it: ask the user to do "
                                  "it, or to allow it in sayso's configuration."
                                : "");
    json_t *reply = self->event->reply(answer);
    return reply || answer.stance == STANCE_DENY ? json_give(out, reply)
                                                 : string_give(out, self->host->silence);
}

static void hook_free(hook *self) {
    sayso_reviewer_free(self->reviewer);
    sayso_runtime_free(self->runtime);
    request_free(&self->request);
    json_decref(self->input);
}

int sayso_hook_answer(char **reply, const sayso_hook_options *options, const char *input,
                      size_t length) {
    *reply = NULL;
    hook self = {.start_ms = monotonic_ms()};
    TRY(hook_options_read(&self.options, &self.host, options, USUAL_TIMEOUT_MS));
    hook_answer answer = find_answer(&self, (text){input, input ? length : 0});
    int status = give_reply(reply, &self, answer);
    hook_free(&self);
    return status;
}

/* Where another event was meant, the host finds the reply invalid and asks the person. */
int sayso_hook_refuse(char **reply, const sayso_hook_options *options, const char *reason) {
    *reply = NULL;
    hook self = {0};
    TRY(hook_options_read(&self.options, &self.host, options, USUAL_TIMEOUT_MS));
    self.event = self.host->events;
    int status = give_reply(reply, &self, hold_back(&self, STANCE_DENY, reason ? reason : ""));
    hook_free(&self);
    return status;
}
