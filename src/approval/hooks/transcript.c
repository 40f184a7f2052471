#include "approval/hooks/transcript.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "approval/members.h"
#include "base/pattern.h"

enum { RECENT_BYTES = 256 * 1024, BUFFER_BYTES = 64 * 1024 };

typedef struct {
    arena memory; /* for one line */
    arena *lasting;
    conversation *messages;
    json_t *starts;    /* from a record's id to the count of messages before it */
    json_t *questions; /* its keys are the ids of calls that put a question to the person */
} reading;

struct transcript_format {
    /* Whether a line before the recent ones is worth parsing. The marks hold bare quotes, so text
     * inside a JSON string cannot imitate them. */
    bool (*may_matter)(text line);
    void (*read)(reading *self, const json_t *record);
};

static bool holds(text line, const char *mark) {
    return memmem(line.bytes, line.length, mark, strlen(mark));
}

static void add(reading *self, message_role role, text said) {
    said = text_trimmed(said);
    if (said.length > 0)
        arena_push(self->lasting, self->messages,
                   (conversation_message){role, {text_copy(self->lasting, said), said.length}});
}

static void add_call(reading *self, const char *tool, json_t *arguments) {
    if (tool && arguments)
        add(self, ROLE_TOOL_CALL,
            text_join(&self->memory, text_of(tool), " ", compact_entry(&self->memory, arguments)));
}

/* Hosts put their own text in the person's turns, in tags such as <task-notification>. What is
 * inside may imitate the closing tag, so the last one counts; but reminders stand on both sides of
 * the person's words. A slash command and its arguments were typed. */
static text without_insertions(reading *self, text said) {
    static pattern insertion =
        PATTERN("(?s)<system-reminder>.*?</system-reminder>"
                "(?!(?>.*?(?=</?system-reminder>))</)"
                "|<(?!command-name>|command-args>)([a-z]++(?:[-_][a-z]++)++)[^<>]*+>.*</\\1>"
                "|\\A\\s*+<[a-z-]+-(?:reminder|stdout|stderr|notification)>.*");
    text typed = pattern_replace(&self->memory, &insertion, said, "");
    bool gave_up = said.length > 0 && typed.bytes == said.bytes;
    self->messages->lacks_user_text |= gave_up;
    return gave_up ? text_of("") : typed;
}

/* Of a string, or of a list of blocks. */
static text words_of(reading *self, json_t *content) {
    if (json_is_string(content))
        return compact_entry(&self->memory, content);
    text_builder words = {.memory = &self->memory};
    for (size_t i = 0; i < json_array_size(content); i++) {
        json_t *block = json_array_get(content, i), *said = json_object_get(block, "text");
        if (json_is_string(said) && !member_is_true(block, "thought")) {
            text_append(&words, compact_entry(&self->memory, said));
            text_append(&words, text_of("\n"));
        }
    }
    return text_built(&words);
}

/* A reminder that has a block to itself holds nothing of the person's, whatever tags are in it. */
static void add_person(reading *self, json_t *content) {
    static pattern reminder = PATTERN("(?s)\\A\\s*+<system-reminder>.*</system-reminder>\\s*+\\z");
    for (size_t i = json_array_size(content); i-- > 0 && json_array_size(content) > 1;) {
        const char *said = member_string(json_array_get(content, i), "text");
        if (said && pattern_matches(&reminder, text_of(said)))
            json_array_remove(content, i);
    }
    add(self, ROLE_USER, without_insertions(self, words_of(self, content)));
}

static void add_agent(reading *self, json_t *content) {
    add(self, ROLE_ASSISTANT, words_of(self, content));
    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *block = json_array_get(content, i);
        if (member_is(block, "type", "tool_use"))
            add_call(self, member_string(block, "name"), json_object_get(block, "input"));
        /* The tool's input can hold answers too, and those are the agent's. */
        if (member_is(block, "name", "AskUserQuestion") && member_string(block, "id") &&
            !json_object_get(json_object_get(block, "input"), "answers"))
            json_object_set_new(self->questions, member_string(block, "id"), json_true());
    }
}

static const json_t *block_having(const json_t *content, const char *key) {
    for (size_t i = 0; i < json_array_size(content); i++)
        if (json_object_get(json_array_get(content, i), key))
            return json_array_get(content, i);
    return NULL;
}

static bool claude_may_matter(text line) {
    if (holds(line, "\"tool_use_id\""))
        return holds(line, "\"answers\"");
    return holds(line, "\"user\"") || holds(line, "\"queued_command\"") ||
           holds(line, "\"AskUserQuestion\"");
}

static bool claude_is_human(const json_t *record) {
    const json_t *origin = json_object_get(record, "origin");
    return !member_is_true(record, "isMeta") && !member_is_true(record, "isCompactSummary") &&
           !member_is(record, "promptSource", "system") &&
           (!json_is_object(origin) || member_is(origin, "kind", "human"));
}

/* The agent wrote the question, so only the answer is the person's. */
static void claude_add_answers(reading *self, const json_t *record, const char *call_id) {
    if (!call_id || !json_object_get(self->questions, call_id))
        return;
    json_t *answers = json_object_get(json_object_get(record, "toolUseResult"), "answers"), *answer;
    const char *question;
    json_object_foreach(answers, question, answer) {
        add(self, ROLE_ASSISTANT, text_of(question));
        add_person(self, answer);
    }
}

static void claude_read(reading *self, const json_t *record) {
    json_t *content = json_object_get(json_object_get(record, "message"), "content");
    const json_t *attachment = json_object_get(record, "attachment");
    const json_t *result = block_having(content, "tool_use_id");
    if (member_is_true(record, "isSidechain") || !claude_is_human(record))
        return;
    if (member_is(record, "type", "assistant"))
        add_agent(self, content);
    else if (result)
        claude_add_answers(self, record, member_string(result, "tool_use_id"));
    else if (member_is(record, "type", "user"))
        add_person(self, content);
    else if (member_is(attachment, "type", "queued_command") && claude_is_human(attachment))
        add_person(self, json_object_get(attachment, "prompt"));
}

static bool codex_may_matter(text line) {
    return holds(line, "\"user_message\"");
}

/* Messages with the role "user" also carry AGENTS.md and the like, so only the event counts. */
static void codex_read(reading *self, const json_t *record) {
    const json_t *payload = json_object_get(record, "payload");
    if (member_is(record, "type", "event_msg") && member_is(payload, "type", "user_message"))
        add_person(self, json_object_get(payload, "message"));
    else if (member_is(payload, "role", "assistant"))
        add_agent(self, json_object_get(payload, "content"));
    else if (member_is(payload, "type", "function_call"))
        add_call(self, member_string(payload, "name"), json_object_get(payload, "arguments"));
}

static bool gemini_may_matter(text line) {
    return holds(line, "\"user\"") || holds(line, "\"$rewindTo\"") || holds(line, "\"$set\"");
}

static void rewind_to(reading *self, const char *id) {
    const json_t *start = json_object_get(self->starts, id);
    if (start && (size_t)json_integer_value(start) < self->messages->count)
        self->messages->count = (size_t)json_integer_value(start);
}

static void gemini_read(reading *self, const json_t *record) {
    const char *id = member_string(record, "id"), *rewound = member_string(record, "$rewindTo");
    const json_t *replaced = json_object_get(json_object_get(record, "$set"), "messages");
    if (rewound)
        rewind_to(self, rewound);
    if (replaced) {
        self->messages->count = 0;
        json_object_clear(self->starts);
    }
    for (size_t i = 0; i < json_array_size(replaced); i++)
        gemini_read(self, json_array_get(replaced, i));
    if (id && !json_object_get(self->starts, id))
        json_object_set_new(self->starts, id, json_integer((json_int_t)self->messages->count));

    /* `content` has the files that the person named pasted in; `displayContent` does not. */
    json_t *content = json_object_get(record, "content");
    json_t *typed = json_object_get(record, "displayContent");
    if (member_is(record, "type", "user") && !block_having(content, "functionResponse"))
        add_person(self, typed ? typed : content);
    if (member_is(record, "type", "gemini"))
        add_agent(self, content);
    const json_t *calls = json_object_get(record, "toolCalls");
    for (size_t i = 0; i < json_array_size(calls); i++)
        add_call(self, member_string(json_array_get(calls, i), "name"),
                 json_object_get(json_array_get(calls, i), "args"));
}

static bool cursor_may_matter(text line) {
    return holds(line, "\"user\"");
}

/* Attached files come first and may hold the same tag, so the last one is the person's, unless
 * it too is inside another. */
static void cursor_read(reading *self, const json_t *record) {
    static pattern query = PATTERN("(?s)<user_query>\\K.*?(?=</?user_query>)"),
                   enclosed = PATTERN("\\A</user_query>[^<]*+</");
    json_t *content = json_object_get(json_object_get(record, "message"), "content");
    if (member_is(record, "role", "assistant"))
        add_agent(self, content);
    if (!member_is(record, "role", "user"))
        return;
    text rest = words_of(self, content), typed = without_insertions(self, rest);
    for (text found; pattern_next(&found, &query, &rest);)
        typed = pattern_matches(&enclosed, rest) ? text_of("") : found;
    add(self, ROLE_USER, typed);
}

const transcript_format claude_transcript = {claude_may_matter, claude_read},
                        codex_transcript = {codex_may_matter, codex_read},
                        gemini_transcript = {gemini_may_matter, gemini_read},
                        cursor_transcript = {cursor_may_matter, cursor_read};

static void read_line(reading *self, text line, const transcript_format *format) {
    json_t *record =
        json_loadb(line.bytes, line.length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    /* A last line without its end is still being written. */
    if (record)
        format->read(self, record);
    else if (line.bytes[line.length - 1] == '\n' && format->may_matter(line))
        self->messages->lacks_user_text = true;
    json_decref(record);
    arena_free(&self->memory);
}

static void read_lines(reading *self, FILE *file, off_t size, const transcript_format *format) {
    char *bytes = NULL;
    size_t capacity = 0;
    for (ssize_t length; size > 0 && (length = getline(&bytes, &capacity, file)) > 0;) {
        text line = {bytes, (size_t)length};
        size -= length;
        if (size <= RECENT_BYTES || format->may_matter(line))
            read_line(self, line, format);
    }
    self->messages->lacks_user_text |= size > 0;
    free(bytes);
}

int transcript_read(conversation *out, arena *memory, const char *path,
                    const transcript_format *format) {
    *out = (conversation){0};
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (!exists && errno == ENOENT) /* hosts write it late */
        return SAYSO_OK;
    /* Opening a named pipe would wait. */
    FILE *file = exists && S_ISREG(facts.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return error_failed("Cannot read the transcript %s.", path);
    setvbuf(file, arena_new(memory, char, BUFFER_BYTES), _IOFBF, BUFFER_BYTES);
    reading self = {
        .lasting = memory, .messages = out, .starts = json_object(), .questions = json_object()};
    read_lines(&self, file, facts.st_size, format);
    json_decref(self.starts);
    json_decref(self.questions);
    fclose(file);
    return SAYSO_OK;
}
