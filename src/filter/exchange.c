#include "filter/exchange.h"

#include "base/pattern.h"
#include "contract/compact.h"

enum { MAX_BLOCKS = 64 };

typedef struct {
    exchange found;
    json_t *open_calls; /* a set of ids */
    bool unpaired, excluded, finished;
} reader;

static bool has(json_t *object, const char *key, const char *value) {
    return json_string_is(json_object_get(object, key), value);
}

static text text_at(json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_string(value) ? json_string_text(value) : text_of("");
}

bool message_starts_exchange(json_t *message) {
    return has(message, "role", "user");
}

bool text_refers_to_image(text words) {
    static pattern image = PATTERN("\\.(?:png|jpe?g|gif|webp|bmp|tiff?|heic|svg)\\b|data:image/|"
                                   "!\\[[^]]{0,200}]\\(|\\[(?:image|media attached)\\b");
    return pattern_matches(&image, words);
}

static void add_text(text_builder *joined, text more) {
    text_append(joined, text_of(joined->length > 0 && more.length > 0 ? "\n" : ""));
    text_append(joined, more);
}

static void open_call(reader *state, json_t *call) {
    const text id = text_at(call, "id");
    state->unpaired |= id.length == 0 || json_object_getn(state->open_calls, id.bytes, id.length);
    json_object_setn_new(state->open_calls, id.bytes, id.length, json_true());
    state->finished = false;
}

static text read_content(reader *state, arena *memory, json_t *message) {
    json_t *content = json_object_get(message, "content"), *block;
    text_builder joined = {.memory = memory};
    add_text(&joined, text_at(message, "content"));
    state->excluded |= json_array_size(content) > MAX_BLOCKS;
    state->excluded |= !json_is_string(content) && !json_is_array(content);
    /* Another API's way of calling tools, which would go unpaired. */
    state->excluded |= json_array_size(json_object_get(message, "tool_calls")) > 0;
    size_t index;
    json_array_foreach(content, index, block) {
        if (has(block, "type", "text") && json_is_string(json_object_get(block, "text")))
            add_text(&joined, text_at(block, "text"));
        else if (has(block, "type", "toolCall"))
            open_call(state, block);
        else
            state->excluded |= !has(block, "type", "thinking");
    }
    return text_trimmed(text_built(&joined));
}

static void read_result(reader *state, json_t *message) {
    const text id = text_at(message, "toolCallId");
    state->unpaired |= json_object_deln(state->open_calls, id.bytes, id.length) != 0;
    size_t index;
    json_t *block;
    json_array_foreach(json_object_get(message, "content"), index, block) state->excluded |=
        !has(block, "type", "text");
    state->found.returned++;
    state->found.errors += json_is_true(json_object_get(message, "isError"));
    state->finished = false;
}

exchange exchange_read(arena *memory, json_t *messages, size_t first, size_t end) {
    reader state = {.open_calls = json_object()};
    text_builder replies = {.memory = memory};
    for (size_t i = first; i < end; i++) {
        json_t *message = json_array_get(messages, i);
        if (has(message, "role", "toolResult")) {
            read_result(&state, message);
            continue;
        }
        const bool from_assistant = has(message, "role", "assistant");
        state.finished = from_assistant && (!json_object_get(message, "stopReason") ||
                                            has(message, "stopReason", "stop"));
        const text words = read_content(&state, memory, message);
        state.excluded |= (i > first && !from_assistant) || (i == first && words.length == 0) ||
                          text_utf16_length(words) > MAX_CONVERSATION_LENGTH ||
                          text_refers_to_image(words);
        if (i == first)
            state.found.user = words;
        else
            add_text(&replies, words);
    }
    state.found.assistant = text_built(&replies);
    if (state.unpaired || json_object_size(state.open_calls) > 0)
        state.found.unusable = "pending-tool-work";
    else if (state.excluded)
        state.found.unusable = "excluded-context";
    else if (replies.length == 0 || !state.finished)
        state.found.unusable = "missing-exchange";
    json_decref(state.open_calls);
    return state.found;
}
