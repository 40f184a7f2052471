#include "approval/hooks/hosts.h"

#include <string.h>

#include "base/arena.h"

static const char *const stance_names[] = {
    [STANCE_ALLOW] = "allow", [STANCE_ASK] = "ask", [STANCE_DENY] = "deny"};

static json_t *ending_turn(json_t *reply, hook_answer answer) {
    if (answer.ends_turn)
        json_object_update_new(
            reply, json_pack("{sb ss}", "continue", false, "stopReason", answer.reason));
    return reply;
}

static json_t *tool_decision(hook_answer answer) {
    return json_pack("{s{ss ss ss}}", "hookSpecificOutput", "hookEventName", "PreToolUse",
                     "permissionDecision", stance_names[answer.stance], "permissionDecisionReason",
                     answer.reason);
}

static json_t *claude_before(hook_answer answer) {
    return answer.stance == STANCE_NONE ? NULL : ending_turn(tool_decision(answer), answer);
}

/* Codex takes anything but a plain denial as a broken hook, and runs the call. */
static json_t *codex_before(hook_answer answer) {
    return answer.stance == STANCE_DENY ? tool_decision(answer) : NULL;
}

/* The person is about to be asked, so silence asks. */
static json_t *permission_request(hook_answer answer) {
    if (answer.stance == STANCE_NONE || answer.stance == STANCE_ASK)
        return NULL;
    return json_pack("{s{ss s{ss ss*}}}", "hookSpecificOutput", "hookEventName",
                     "PermissionRequest", "decision", "behavior", stance_names[answer.stance],
                     "message", answer.stance == STANCE_DENY ? answer.reason : NULL);
}

static json_t *gemini_before(hook_answer answer) {
    if (answer.stance == STANCE_NONE)
        return NULL;
    return ending_turn(
        json_pack("{ss ss}", "decision", stance_names[answer.stance], "reason", answer.reason),
        answer);
}

/* Cursor needs a permission every time, so `otherwise` stands for no opinion. */
static json_t *cursor_permission(hook_answer answer, hook_stance otherwise) {
    hook_stance stance = answer.stance == STANCE_NONE ? otherwise : answer.stance;
    const char *message = stance == STANCE_ALLOW ? NULL : answer.reason;
    return json_pack("{ss ss* ss*}", "permission", stance_names[stance], "user_message", message,
                     "agent_message", message);
}

static json_t *cursor_before_execution(hook_answer answer) {
    return cursor_permission(answer, STANCE_ASK);
}

static json_t *cursor_before_tool(hook_answer answer) {
    return cursor_permission(answer, STANCE_ALLOW);
}

static const hook_event claude_events[] = {
    {"PreToolUse", claude_before, .is_installed = true, .matcher = "*"},
    {"PermissionRequest", .reply = permission_request},
    {"PostToolUse", .is_installed = true, .matcher = "*"},
    {"PostToolUseFailure", .is_installed = true, .matcher = "*"},
    {0},
};

static const hook_event codex_events[] = {
    {"PreToolUse", codex_before, .drops_ask = true, .is_installed = true, .matcher = ".*"},
    {"PermissionRequest", permission_request, .is_installed = true, .matcher = ".*"},
    {"PostToolUse", .is_installed = true, .matcher = ".*"},
    {0},
};

/* Gemini's documented decisions are allow and deny, and versions that know no other run the call.
 */
static const hook_event gemini_events[] = {
    {"BeforeTool", gemini_before, .drops_ask = true, .is_installed = true, .matcher = ".*"},
    {"AfterTool", .is_installed = true, .matcher = ".*"},
    {0},
};

static const hook_event cursor_events[] = {
    {"beforeShellExecution", cursor_before_execution, .is_installed = true,
     .payload = CARRIES_COMMAND},
    {"beforeMCPExecution", cursor_before_execution, .is_installed = true, .payload = CARRIES_MCP},
    /* Commands and MCP calls are left to the two events above, which can ask. */
    {"preToolUse", cursor_before_tool, .drops_ask = true, .is_installed = true,
     .matcher = "^(Read|Write|Edit|StrReplace|Delete|Grep)$"},
    {"beforeReadFile", cursor_before_tool, .drops_ask = true, .payload = CARRIES_FILE},
    {"afterShellExecution", .is_installed = true, .payload = CARRIES_COMMAND},
    {"afterMCPExecution", .is_installed = true, .payload = CARRIES_MCP},
    {.name = "postToolUse"},
    {0},
};

static const hook_host hosts[] = {
    {"claude", claude_events, "", "session_id", "prompt_id", &claude_transcript,
     .variable = "CLAUDE_CONFIG_DIR", .moved_file = "settings.json",
     .usual_file = ".claude/settings.json", .units_a_second = 1,
     .fail_closed = "{\"onFailure\": \"block\"}"},
    {"codex", codex_events, "", "session_id", "turn_id", &codex_transcript,
     .variable = "CODEX_HOME", .moved_file = "hooks.json", .usual_file = ".codex/hooks.json",
     .units_a_second = 1},
    /* With nothing on standard output, Gemini would read standard error as the reply. */
    {"gemini", gemini_events, "{}", "session_id", NULL, &gemini_transcript,
     .variable = "GEMINI_CLI_HOME", .moved_file = ".gemini/settings.json",
     .usual_file = ".gemini/settings.json", .takes_comments = true, .units_a_second = 1000},
    {"cursor", cursor_events, "{}", "conversation_id", "generation_id", &cursor_transcript,
     .usual_file = ".cursor/hooks.json", .lists_handlers = true, .units_a_second = 1,
     .file_members = "{\"version\": 1}", .fail_closed = "{\"failClosed\": true}"},
};

int host_find(const hook_host **out, const char *name) {
    for (*out = hosts; name && *out < hosts + COUNT_OF(hosts); ++*out)
        if (strcmp((*out)->name, name) == 0)
            return SAYSO_OK;
    return error_invalid("\"%.80s\" is not a host. Name claude, codex, gemini or cursor.",
                         name ? name : "");
}

const hook_event *host_event(const hook_host *host, const char *name) {
    for (const hook_event *event = host->events; name && event->name; event++)
        if (strcmp(event->name, name) == 0)
            return event;
    return NULL;
}
