#include "contract/completion.h"

#include "contract/chat.h"
#include "contract/compact.h"

/* The Messages API demands a cap, and thinking counts against it. */
enum { ANTHROPIC_MAX_TOKENS = 16000 };

static int refused(void) {
    return error_unavailable(REASON_UNSUPPORTED_INPUT,
                             "The model or its filter refused to answer. Use another model.");
}

static int unfinished(void) {
    return error_unavailable(REASON_INVALID_RESPONSE,
                             "The model's reply stopped before its end. Raise any max_tokens in "
                             "options or extraBody, or the server's context size.");
}

/* A string, or blocks of which only the text ones count. */
static text answer_of(arena *memory, json_t *content) {
    text_builder answer = {.memory = memory};
    if (json_is_string(content))
        text_append(&answer, compact_entry(memory, content));
    for (size_t i = 0; i < json_array_size(content); i++) {
        json_t *block = json_array_get(content, i), *words = json_object_get(block, "text");
        if (json_string_is(json_object_get(block, "type"), "text") && json_is_string(words))
            text_append(&answer, compact_entry(memory, words));
    }
    return text_built(&answer);
}

static double usage_of(const json_t *reply, const char *key) {
    return json_number_value(json_object_get(json_object_get(reply, "usage"), key));
}

/* There is no output cap, which a reasoning model could spend before it answers. */
static json_t *write_openai(const completion_request *request, const char *model, bool is_hosted) {
    json_t *body = json_pack("{ss s[{ss ss%} {ss ss%}]}", "model", model, "messages", "role",
                             "system", "content", request->system.bytes, request->system.length,
                             "role", "user", "content", request->user.bytes, request->user.length);
    /* The same call should get the same verdict, but OpenAI's reasoning models refuse the field. */
    if (!is_hosted)
        json_object_set_new(body, "temperature", json_integer(0));
    return body;
}

static int read_openai(completion *out, arena *memory, json_t *reply) {
    json_t *choice = json_array_get(json_object_get(reply, "choices"), 0);
    const json_t *ending = json_object_get(choice, "finish_reason");
    if (!json_is_object(choice))
        return wire_malformed(NULL, "there is no chat completion");
    if (chat_is_refusal(choice))
        return refused();
    /* Some servers give no reason, and some call a natural end "eos". */
    if (json_is_string(ending) && !json_string_is(ending, "stop") && !json_string_is(ending, "eos"))
        return unfinished();
    out->answer = answer_of(memory, json_object_get(json_object_get(choice, "message"), "content"));
    out->prompt_tokens = usage_of(reply, "prompt_tokens");
    return SAYSO_OK;
}

/* There is no temperature, which the newer Claude models refuse. */
static json_t *write_anthropic(const completion_request *request, const char *model,
                               bool is_hosted) {
    (void)is_hosted;
    return json_pack("{ss si ss% s[{ss ss%}]}", "model", model, "max_tokens", ANTHROPIC_MAX_TOKENS,
                     "system", request->system.bytes, request->system.length, "messages", "role",
                     "user", "content", request->user.bytes, request->user.length);
}

static int read_anthropic(completion *out, arena *memory, json_t *reply) {
    json_t *content = json_object_get(reply, "content");
    const json_t *ending = json_object_get(reply, "stop_reason");
    if (json_string_is(ending, "refusal"))
        return refused();
    if (!json_is_array(content))
        return wire_malformed(NULL, "there is no message");
    if (!json_string_is(ending, "end_turn"))
        return unfinished();
    out->answer = answer_of(memory, content);
    out->prompt_tokens = usage_of(reply, "input_tokens") +
                         usage_of(reply, "cache_read_input_tokens") +
                         usage_of(reply, "cache_creation_input_tokens");
    return SAYSO_OK;
}

const completion_dialect openai_completion = {write_openai, read_openai};
const completion_dialect anthropic_completion = {write_anthropic, read_anthropic};
