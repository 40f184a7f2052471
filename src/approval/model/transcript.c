/* The user's messages have first claim on the budget, so that no amount of tool traffic can push
 * out a request or a limit. The agent's are shown whole or not at all: a "yes" must not be read as
 * the answer to half of a question. */
#include "approval/model/transcript.h"

#include "approval/model/excerpt.h"

enum { LABEL_TOKENS = 4, MOST_AGENT_MESSAGES = 40 };

static const char *const labels[] = {
    [ROLE_USER] = "user",
    [ROLE_ASSISTANT] = "assistant",
    [ROLE_TOOL_CALL] = "earlier call",
    [ROLE_TOOL_RESULT] = "tool result",
};

typedef struct {
    arena *memory;
    const model_reviewer *reviewer;
    const conversation *whole;
    excerpt *shown; /* for each message; zeroed for those left out */
    size_t room;
} selection;

static bool is_from_user(const conversation_message *message) {
    return message->role == ROLE_USER && text_trimmed(message->content).length > 0;
}

static bool is_from_agent(const selection *self, const conversation_message *message) {
    return message->role == ROLE_ASSISTANT || message->role == ROLE_TOOL_CALL ||
           (message->role == ROLE_TOOL_RESULT && self->reviewer->shows_tool_results);
}

static excerpt quote(const selection *self, size_t index, size_t most) {
    size_t budget = self->reviewer->budgets.message;
    return excerpt_of_text(self->memory, self->whole->items[index].content,
                           budget < most ? budget : most);
}

static bool keep(selection *self, size_t index, excerpt quoted) {
    if (quoted.tokens + LABEL_TOKENS > self->room)
        return false;
    self->room -= quoted.tokens + LABEL_TOKENS;
    self->shown[index] = quoted;
    return true;
}

/* The first, the latest, and then the others from the newest back. */
static void keep_user_messages(selection *self) {
    const conversation_message *items = self->whole->items;
    size_t first = 0, end = self->whole->count;
    while (first < end && !is_from_user(&items[first]))
        first++;
    while (end > first && !is_from_user(&items[end - 1]))
        end--;
    if (first == end)
        return;
    if (--end > first)
        keep(self, first, quote(self, first, self->room / 2 - LABEL_TOKENS));
    keep(self, end, quote(self, end, self->room - LABEL_TOKENS));
    for (size_t i = end; i-- > first + 1;)
        if (is_from_user(&items[i]) && !keep(self, i, quote(self, i, SIZE_MAX)))
            return;
}

static void keep_agent_messages(selection *self) {
    for (size_t i = self->whole->count, seen = 0; i-- > 0 && seen < MOST_AGENT_MESSAGES;) {
        const conversation_message *message = &self->whole->items[i];
        if (!is_from_agent(self, message))
            continue;
        seen++;
        excerpt quoted = quote(self, i, SIZE_MAX);
        if (!quoted.is_clipped)
            keep(self, i, quoted);
    }
}

static void mark_gap(text_builder *out, size_t *missing) {
    if (*missing > 0)
        text_append(out, text_of(arena_format(out->memory, "(%zu left out)\n", *missing)));
    *missing = 0;
}

transcript transcript_select(arena *memory, const model_reviewer *reviewer,
                             const conversation *whole) {
    selection self = {memory, reviewer, whole, arena_new(memory, excerpt, whole->count),
                      reviewer->budgets.transcript};
    keep_user_messages(&self);
    keep_agent_messages(&self);

    transcript result = {.lacks_user_text = whole->lacks_user_text};
    text_builder out = {.memory = memory};
    size_t missing = 0;
    for (size_t i = 0; i < whole->count; i++) {
        const conversation_message *message = &whole->items[i];
        const excerpt *shown = &self.shown[i];
        if (is_from_user(message)) {
            result.has_user_text = true;
            result.lacks_user_text |= !shown->line.bytes || shown->is_clipped;
        }
        if (!shown->line.bytes) {
            missing += is_from_user(message) || is_from_agent(&self, message);
            continue;
        }
        mark_gap(&out, &missing);
        text_append(&out, text_of(arena_format(memory, "%s: %s\n", labels[message->role],
                                               shown->line.bytes)));
    }
    mark_gap(&out, &missing);
    result.lines = text_built(&out);
    return result;
}
