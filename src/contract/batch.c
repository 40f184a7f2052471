#include "contract/batch.h"

#include <string.h>
#include <strings.h>

#include "contract/compact.h"
#include "contract/document.h"

enum { MAX_QUESTIONS = 256, MIN_OPTIONS = 2, SHOWN_BYTES = 80 };

/* A field's place in the request, spelled out only when there is an error to report. */
typedef struct field {
    const struct field *parent;
    const char *name;
} field;

/* Short enough to leave room in a message for the fix. */
static const char *abridged(arena *memory, const char *name) {
    size_t length = strnlen(name, SHOWN_BYTES);
    while (length > 0 && (name[length] & 0xC0) == 0x80)
        length--;
    return arena_format(memory, "%.*s%s", (int)length, name, name[length] ? "..." : "");
}

static const char *path_of(arena *memory, const field *at) {
    const char *name = abridged(memory, at->name);
    return at->parent ? arena_format(memory, "%s.%s", path_of(memory, at->parent), name) : name;
}

static const char *kind_of(const json_t *value) {
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number",  [JSON_TRUE] = "a boolean",
        [JSON_FALSE] = "a boolean",  [JSON_NULL] = "null",
    };
    return value ? kinds[json_typeof(value)] : "missing";
}

static int wrong_kind(arena *memory, const field *at, const json_t *value, const char *wanted) {
    return error_invalid("%s is %s. It must be %s.", path_of(memory, at), kind_of(value), wanted);
}

/* `*out` is NULL for an absent or null entry. */
static int read_entry(json_t **out, arena *memory, const field *at, json_t *value) {
    if (json_is_number(value) || json_is_boolean(value))
        return wrong_kind(memory, at, value,
                          "a string, an object, an array or null: put it in double quotes");
    *out = json_is_null(value) ? NULL : value;
    return SAYSO_OK;
}

static option *new_options(question *out, arena *memory, size_t count) {
    option *options = arena_new(memory, option, count);
    out->options = options;
    out->option_count = count;
    return options;
}

static int read_option(option *out, arena *memory, const field *at, const char *label,
                       json_t *description) {
    out->label = label;
    return read_entry(&out->description, memory, &(field){at, label}, description);
}

static int too_few(arena *memory, const field *at, const char *options, size_t count) {
    return error_invalid("%s needs at least %d %s, and has %zu.", path_of(memory, at), MIN_OPTIONS,
                         options, count);
}

static int read_labels(question *out, arena *memory, const field *at, json_t *criteria) {
    if (!json_is_object(criteria))
        return wrong_kind(memory, at, criteria,
                          "an object from label to description, such as "
                          "{\"billing\": \"Payments and refunds\", \"other\": null}");
    size_t count = json_object_size(criteria);
    if (count < MIN_OPTIONS)
        return too_few(memory, at, "labels", count);
    const json_member *members = compact_members(memory, criteria);
    option *options = new_options(out, memory, count);
    for (size_t i = 0; i < count; i++) {
        if (members[i].key.length == 0)
            return error_invalid("%s has an empty label. Give it a name.", path_of(memory, at));
        TRY(read_option(&options[i], memory, at, members[i].key.bytes, members[i].value));
    }
    return SAYSO_OK;
}

static int read_levels(question *out, arena *memory, const field *at, json_t *criteria) {
    if (!json_is_array(criteria))
        return wrong_kind(memory, at, criteria,
                          "an array of levels, lowest first, such as [\"calm\", \"angry\"]");
    size_t count = json_array_size(criteria);
    if (count < MIN_OPTIONS)
        return too_few(memory, at, "levels", count);
    option *options = new_options(out, memory, count);
    for (size_t i = 0; i < count; i++)
        TRY(read_option(&options[i], memory, at, arena_format(memory, "%zu", i),
                        json_array_get(criteria, i)));
    return SAYSO_OK;
}

static int read_sides(question *out, arena *memory, const field *at, json_t *criteria) {
    static const char *const sides[] = {"true", "false"};
    if (criteria && !json_is_null(criteria) && !json_is_object(criteria))
        return wrong_kind(memory, at, criteria,
                          "left out, or an object such as "
                          "{\"true\": \"It is spam\", \"false\": \"It is wanted mail\"}");
    const char *key;
    json_t *description;
    json_object_foreach(criteria, key, description) {
        if (strcmp(key, sides[0]) != 0 && strcmp(key, sides[1]) != 0)
            return error_invalid("%s is not allowed. A boolean's criteria are named \"true\" and "
                                 "\"false\", in lower case.",
                                 path_of(memory, &(field){at, key}));
    }
    option *options = new_options(out, memory, COUNT_OF(sides));
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        TRY(read_option(&options[i], memory, at, sides[i], json_object_get(criteria, sides[i])));
    return SAYSO_OK;
}

static const struct {
    const char *name;
    int (*read_criteria)(question *out, arena *memory, const field *at, json_t *criteria);
} types[] = {
    [QUESTION_CHOICE] = {"choice", read_labels},
    [QUESTION_SCORE] = {"score", read_levels},
    [QUESTION_BOOLEAN] = {"boolean", read_sides},
};

const char *question_type_name(question_type type) {
    return types[type].name;
}

static int read_type(question_type *out, arena *memory, const field *at, json_t *value) {
    static const char known[] = "\"choice\", \"score\" or \"boolean\"";
    if (!json_is_string(value))
        return wrong_kind(memory, at, value, known);
    const char *similar = NULL;
    for (question_type type = 0; type < COUNT_OF(types); type++) {
        if (json_string_is(value, types[type].name)) {
            *out = type;
            return SAYSO_OK;
        }
        if (strcasecmp(json_string_value(value), types[type].name) == 0)
            similar = types[type].name;
    }
    return error_invalid("%s is %s. %s", path_of(memory, at),
                         abridged(memory, compact_json(memory, value).bytes),
                         similar ? arena_format(memory, "Did you mean \"%s\"?", similar)
                                 : arena_format(memory, "It must be %s.", known));
}

static int read_question(question *out, arena *memory, const field *at, json_t *value) {
    if (!*at->name)
        return error_invalid("questions has an empty id. Give each question a name.");
    if (!json_is_object(value))
        return wrong_kind(memory, at, value,
                          "an object such as {\"type\": \"boolean\", \"instructions\": \"...\"}");
    out->id = at->name;
    TRY(read_type(&out->type, memory, &(field){at, "type"}, json_object_get(value, "type")));
    TRY(read_entry(&out->instructions, memory, &(field){at, "instructions"},
                   json_object_get(value, "instructions")));
    return types[out->type].read_criteria(out, memory, &(field){at, "criteria"},
                                          json_object_get(value, "criteria"));
}

static int read_questions(batch *out, arena *memory, const field *at, json_t *value) {
    if (!json_is_object(value))
        return wrong_kind(memory, at, value,
                          "an object from id to question, as in " REQUEST_EXAMPLE);
    size_t count = json_object_size(value);
    if (count == 0)
        return error_invalid("questions needs at least 1 question, as in " REQUEST_EXAMPLE ".");
    if (count > MAX_QUESTIONS)
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "The request has %zu questions, and the limit is %d. Split them "
                                 "into several requests.",
                                 count, MAX_QUESTIONS);
    const json_member *members = compact_members(memory, value);
    question *questions = arena_new(memory, question, count);
    for (size_t i = 0; i < count; i++)
        TRY(read_question(&questions[i], memory, &(field){at, members[i].key.bytes},
                          members[i].value));
    out->questions = questions;
    out->question_count = count;
    return SAYSO_OK;
}

static int read_batch(batch *out, arena *memory, text request) {
    TRY(document_parse(&out->json, &out->compact, memory, request));
    if (!json_is_object(out->json))
        return wrong_kind(memory, &(field){.name = "The request"}, out->json,
                          "an object such as " REQUEST_EXAMPLE);
    const field state = {.name = "state"}, questions = {.name = "questions"};
    out->state = json_object_get(out->json, state.name);
    if (!out->state)
        return wrong_kind(memory, &state, NULL,
                          "the evidence to judge: a string, an object, an array or null");
    TRY(read_entry(&(json_t *){NULL}, memory, &state, out->state));
    return read_questions(out, memory, &questions, json_object_get(out->json, questions.name));
}

int batch_parse(batch *out, arena *memory, text request) {
    *out = (batch){0};
    int status = read_batch(out, memory, request);
    if (status != SAYSO_OK)
        batch_free(out);
    return status;
}

void batch_free(batch *request) {
    json_decref(request->json);
    *request = (batch){0};
}
