#include "approval/request.h"

#include <limits.h>
#include <unistd.h>

#include "approval/members.h"
#include "contract/document.h"

enum { STRICT = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, MAX_NAME_BYTES = 4096 };

#define CALL_EXAMPLE "{\"tool\": \"Bash\", \"arguments\": {\"command\": \"ls\"}}"

int request_parse_json(json_t **out, text source, const char *what) {
    *out = NULL;
    if (source.length > SAYSO_MAX_REQUEST_BYTES)
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "The %s is over 16 MiB, and is never judged in part. Split it.",
                                 what);
    if (source.length == 0)
        return error_invalid("The %s is empty. Send one JSON value.", what);
    source = text_without_byte_order_mark(source);
    json_error_t error;
    /* Integers come first, since they keep long ids apart. */
    *out = json_loadb(source.bytes, source.length, STRICT, &error);
    if (!*out && json_error_code(&error) == json_error_numeric_overflow)
        *out = json_loadb(source.bytes, source.length, STRICT | JSON_DECODE_INT_AS_REAL, &error);
    return *out ? SAYSO_OK
                : error_invalid(
                      "The %s is not valid JSON at line %d, column %d: %.*s. Send one JSON "
                      "value, in UTF-8.",
                      what, error.line, error.column, document_cause_length(&error), error.text);
}

static bool is_absent(const json_t *value) {
    return !value || json_is_null(value);
}

static int read_string(const char **out, const json_t *document, const char *key, size_t most) {
    if (is_absent(json_object_get(document, key)))
        return SAYSO_OK;
    const char *string = member_string(document, key);
    if (!string || strlen(string) > most)
        return error_invalid("%s must be a string of at most %zu bytes, without U+0000.", key,
                             most);
    *out = *string ? string : NULL;
    return SAYSO_OK;
}

static int read_hint(hint *out, const json_t *hints, const char *key) {
    const json_t *value = json_object_get(hints, key);
    if (json_is_true(value) || json_string_is(value, "true"))
        *out = HINT_TRUE;
    else if (json_is_false(value) || json_string_is(value, "false"))
        *out = HINT_FALSE;
    else if (!is_absent(value))
        return error_invalid("hints.%s must be true or false.", key);
    return SAYSO_OK;
}

static int read_hints(review_request *self) {
    const json_t *hints = json_object_get(self->document, "hints");
    self->has_hints = !is_absent(hints);
    if (self->has_hints && !json_is_object(hints))
        return error_invalid("hints must be an object, such as {\"readOnlyHint\": true}.");
    TRY(read_hint(&self->call.hints.read_only, hints, "readOnlyHint"));
    TRY(read_hint(&self->call.hints.destructive, hints, "destructiveHint"));
    return read_hint(&self->call.hints.open_world, hints, "openWorldHint");
}

static void add_message(conversation *out, arena *memory, message_role role, json_t *content) {
    if (is_absent(content))
        return;
    text said = compact_entry(memory, content);
    arena_push(memory, out, (conversation_message){role, {text_copy(memory, said), said.length}});
}

/* Chat APIs put tools' results in the user's turns, and those are not the person's words. */
static void add_block(conversation *out, arena *memory, message_role role, json_t *block) {
    bool is_words = !json_object_get(block, "type") || member_is(block, "type", "text") ||
                    member_is(block, "type", "input_text") ||
                    member_is(block, "type", "output_text");
    if (member_is(block, "type", "tool_result"))
        add_message(out, memory, ROLE_TOOL_RESULT, json_object_get(block, "content"));
    else if (member_is(block, "type", "tool_use"))
        add_message(out, memory, ROLE_TOOL_CALL, block);
    else
        add_message(out, memory, is_words ? role : ROLE_TOOL_RESULT,
                    json_is_string(block) ? block : json_object_get(block, "text"));
}

static message_role role_of(const json_t *message) {
    static const char *const names[] = {[ROLE_USER] = "user",
                                        [ROLE_ASSISTANT] = "assistant",
                                        [ROLE_TOOL_CALL] = "tool_call",
                                        [ROLE_TOOL_RESULT] = "tool"};
    if (member_string(message, "tool_call_id"))
        return ROLE_TOOL_RESULT;
    for (size_t role = ROLE_USER; role < COUNT_OF(names); role++)
        if (member_is(message, "role", names[role]))
            return (message_role)role;
    return ROLE_OTHER;
}

int request_read_conversation(conversation *out, arena *memory, json_t *messages) {
    *out = (conversation){0};
    if (!is_absent(messages) && !json_is_array(messages))
        return error_invalid("conversation must be an array of {\"role\", \"content\"}.");
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *message = json_array_get(messages, i);
        json_t *content = json_object_get(message, "content");
        const json_t *calls = json_object_get(message, "tool_calls");
        if (!member_string(message, "role") || (!content && !calls))
            return error_invalid("conversation[%zu] must have a role and content.", i);
        if (json_is_object(content) && role_of(message) == ROLE_USER)
            add_block(out, memory, ROLE_USER, content);
        else if (!json_is_array(content))
            add_message(out, memory, role_of(message), content);
        for (size_t j = 0; j < json_array_size(content); j++)
            add_block(out, memory, role_of(message), json_array_get(content, j));
        for (size_t j = 0; j < json_array_size(calls); j++)
            add_message(out, memory, ROLE_TOOL_CALL, json_array_get(calls, j));
    }
    return SAYSO_OK;
}

/* Chat APIs and some hosts give the arguments as JSON inside a string. */
static int read_arguments(review_request *self) {
    json_t *given = json_object_get(self->document, "arguments"), *inside = NULL;
    if (!given)
        return error_invalid("The call has no arguments. Send JSON such as " CALL_EXAMPLE ".");
    text written = {json_string_value(given), json_string_length(given)};
    if (written.length > 0 && written.bytes[0] == '{')
        TRY(request_parse_json(&inside, written, "string of arguments"));
    if (inside)
        json_object_set_new(self->document, "arguments", inside);
    self->call.arguments = inside ? inside : given;
    return SAYSO_OK;
}

static int read_folder(review_request *self) {
    const char *given = NULL;
    char own[PATH_MAX];
    TRY(read_string(&given, self->document, "cwd", MAX_NAME_BYTES));
    if (given && given[0] == '/')
        self->call.cwd = given;
    else if (getcwd(own, sizeof own))
        self->call.cwd =
            arena_format(&self->memory, "%s%s%s", own, given ? "/" : "", given ? given : "");
    else
        return error_invalid("The working folder is gone. Give the call an absolute cwd.");
    return SAYSO_OK;
}

int request_read(review_request *out, json_t *document) {
    out->document = document;
    tool_call *call = &out->call;
    TRY(read_string(&call->tool, document, "tool", MAX_NAME_BYTES));
    if (!call->tool)
        return error_invalid("The call names no tool. Send JSON such as " CALL_EXAMPLE ".");
    TRY(read_arguments(out));
    TRY(read_folder(out));
    TRY(read_string(&call->reason, document, "reason", SAYSO_MAX_REQUEST_BYTES));
    TRY(read_string(&call->session_id, document, "sessionId", MAX_NAME_BYTES));
    TRY(read_string(&out->turn_id, document, "turnId", MAX_NAME_BYTES));
    TRY(read_hints(out));
    return request_read_conversation(&call->conversation, &out->memory,
                                     json_object_get(document, "conversation"));
}

int request_parse(review_request *out, const char *bytes, size_t length) {
    json_t *document;
    TRY(request_parse_json(&document, (text){bytes, bytes ? length : 0}, "call"));
    return request_read(out, document);
}

void request_free(review_request *self) {
    json_decref(self->document);
    arena_free(&self->memory);
}

bool tool_is_shell(const char *tool) {
    static const char *const names[] = {"Bash",
                                        "Shell",
                                        "bash",
                                        "shell",
                                        "shell_command",
                                        "local_shell",
                                        "exec",
                                        "exec_command",
                                        "run_shell",
                                        "run_shell_command",
                                        "run_terminal_cmd"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(tool, names[i]) == 0)
            return true;
    return false;
}

const char *call_command_key(const tool_call *call) {
    if (strcmp(call->tool, "apply_patch") == 0)
        return NULL;
    if (json_is_string(json_object_get(call->arguments, "command")))
        return "command";
    return json_is_string(json_object_get(call->arguments, "cmd")) ? "cmd" : NULL;
}

bool call_has_command(const tool_call *call) {
    return tool_is_shell(call->tool) || call_command_key(call) ||
           json_is_array(json_object_get(call->arguments, "command")) ||
           json_is_array(json_object_get(call->arguments, "cmd"));
}
