#include "filter/turn.h"

#include "base/pattern.h"
#include "contract/compact.h"
#include "filter/exchange.h"

enum { WINDOW_MESSAGES = 64, MAX_EXCHANGES = 2, MAX_LENGTH_WITH_PROMPT = 8000 };

static const char *check_request(text request) {
    static pattern evaluation = PATTERN("\\bdecision_evaluate\\b");
    if (request.length == 0)
        return "empty-request";
    if (pattern_matches(&evaluation, request))
        return "explicit-evaluation";
    if (text_utf16_length(request) > MAX_CONVERSATION_LENGTH)
        return "context-too-large";
    return text_refers_to_image(request) ? "excluded-context" : NULL;
}

static json_t *exchange_json(const exchange *kept) {
    json_t *results = kept->returned == 0
                          ? NULL
                          : json_pack("{sI sI}", "returned", (json_int_t)kept->returned, "errors",
                                      (json_int_t)kept->errors);
    return json_pack("{ss% ss% so*}", "user", kept->user.bytes, kept->user.length, "assistant",
                     kept->assistant.bytes, kept->assistant.length, "toolResults", results);
}

/* Keeps the newest exchanges, whole, and adds their length to `*length`. */
static const char *add_conversation(user_turn *out, size_t *length, arena *memory,
                                    json_t *messages) {
    json_t *recent = json_object_get(out->state, "recentConversation");
    size_t end = json_array_size(messages);
    const size_t oldest = end > WINDOW_MESSAGES ? end - WINDOW_MESSAGES : 0;
    const char *unusable = end > 0 ? "missing-exchange" : NULL;
    bool tool_payloads = false;
    for (size_t first = end; first-- > oldest && json_array_size(recent) < MAX_EXCHANGES;) {
        if (!message_starts_exchange(json_array_get(messages, first)))
            continue;
        const exchange read = exchange_read(memory, messages, first, end);
        const size_t total =
            *length + text_utf16_length(read.user) + text_utf16_length(read.assistant);
        unusable = read.unusable                     ? read.unusable
                   : total > MAX_CONVERSATION_LENGTH ? "context-too-large"
                                                     : NULL;
        if (unusable)
            break;
        if (json_array_size(recent) == 0) {
            out->last_reply = read.assistant;
            out->used_tools = read.returned > 0;
        }
        json_array_insert_new(recent, 0, exchange_json(&read));
        tool_payloads |= read.returned > 0;
        *length = total;
        end = first;
    }
    json_object_set_new(
        out->state, "omittedContext",
        json_pack("{sb sb}", "olderConversation", end > 0, "toolPayloads", tool_payloads));
    return json_array_size(recent) == 0 ? unusable : NULL;
}

int turn_read(user_turn *out, arena *memory, json_t *input) {
    *out = (user_turn){0};
    json_t *messages = NULL, *prompt = NULL, *value;
    json_error_t error;
    /* An unknown key is refused, since what it holds would go unread. */
    if (json_unpack_ex(input, &error, JSON_STRICT, "{ss% s?o s?o}", "request", &out->request.bytes,
                       &out->request.length, "conversation", &messages, "beforePromptBuild",
                       &prompt))
        return error_invalid("A turn is {\"request\": TEXT}, with an optional \"conversation\" and "
                             "\"beforePromptBuild\". %s.",
                             error.text);
    if ((messages && !json_is_array(messages)) || (prompt && !json_is_object(prompt)))
        return error_invalid("conversation must be an array of messages, and beforePromptBuild an "
                             "object of texts.");
    size_t prompt_length = 0;
    const char *key;
    json_object_foreach(prompt, key, value) {
        if (!json_is_string(value))
            return error_invalid("beforePromptBuild.%.100s must be text.", key);
        prompt_length += text_utf16_length(json_string_text(value));
    }

    out->request = text_trimmed(out->request);
    out->state = json_pack("{ss% s[]}", "latestRequest", out->request.bytes, out->request.length,
                           "recentConversation");
    size_t length = text_utf16_length(out->request);
    if ((out->skip = check_request(out->request)) ||
        (out->skip = add_conversation(out, &length, memory, messages)))
        return SAYSO_OK;
    if (length + prompt_length > MAX_LENGTH_WITH_PROMPT)
        out->skip = "prompt-build-context-too-large";
    if ((out->has_prompt_fields = prompt_length > 0))
        json_object_set(out->state, "beforePromptBuild", prompt);
    return SAYSO_OK;
}
