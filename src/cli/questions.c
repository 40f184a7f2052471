#include "questions.h"

#include <stdio.h>
#include <string.h>

#include "report.h"

/* Until it is finished, a score keeps its levels in an object, as a choice does. */
typedef struct {
    flag type;
    json_t *fields, *criteria;
} draft;

typedef struct {
    const char *bytes;
    size_t length;
} word;

static word trimmed(const char *bytes, size_t length) {
    for (; length > 0 && strchr(" \t\r\n", *bytes); length--)
        bytes++;
    while (length > 0 && strchr(" \t\r\n", bytes[length - 1]))
        length--;
    return (word){bytes, length};
}

static int set_text(json_t *object, word key, const argument *source, const char *value) {
    const char *name = flag_specs[source->flag].name;
    if (json_is_string(json_object_getn(object, key.bytes, key.length)))
        return fail(SAYSO_INVALID,
                    "--%s \"%s\" sets what that question already has. Put it after the --choice, "
                    "--score or --boolean that it belongs to.",
                    name, source->value);
    if (trimmed(value, strlen(value)).length == 0)
        return fail(SAYSO_INVALID, "--%s has no text. Write --%s %s.", name, name,
                    flag_specs[source->flag].value);
    if (json_object_setn_new(object, key.bytes, key.length, json_string(value)) != 0)
        return fail(SAYSO_INVALID, "--%s is not valid UTF-8.", name);
    return SAYSO_OK;
}

static int set_field(json_t *object, const char *key, const argument *source) {
    return set_text(object, (word){key, strlen(key)}, source, source->value);
}

static int add_labels(draft *question, const argument *source) {
    const char *name = flag_specs[source->flag].name;
    for (const char *rest = source->value; *rest; rest += *rest == ',') {
        size_t length = strcspn(rest, ",");
        word label = trimmed(rest, length);
        rest += length;
        if (label.length == 0 && !*rest)
            break; /* only spaces follow the last comma */
        if (label.length == 0)
            return fail(SAYSO_INVALID, "--%s \"%s\" has an empty label. Remove the extra comma.",
                        name, source->value);
        if (json_object_getn(question->criteria, label.bytes, label.length))
            return fail(SAYSO_INVALID, "--%s lists \"%.*s\" twice. Remove one.", name,
                        (int)label.length, label.bytes);
        if (json_object_setn_new(question->criteria, label.bytes, label.length, json_null()) != 0)
            return fail(SAYSO_INVALID, "--%s is not valid UTF-8.", name);
    }
    return SAYSO_OK;
}

static int add_instructions(draft *question, const argument *source) {
    return set_field(question->fields, "instructions", source);
}

static int add_id(draft *question, const argument *source) {
    return set_field(question->fields, "id", source);
}

static int add_side(draft *question, const argument *source) {
    const char *side = flag_specs[source->flag].name;
    if (question->type != FLAG_BOOLEAN)
        return fail(SAYSO_INVALID, "--%s describes a boolean. Put it after --boolean.", side);
    return set_field(question->criteria, side, source);
}

static int add_description(draft *question, const argument *source) {
    /* A label may itself hold "=". */
    for (const char *sign = source->value; (sign = strchr(sign, '=')); sign++) {
        word label = trimmed(source->value, (size_t)(sign - source->value));
        if (json_object_getn(question->criteria, label.bytes, label.length))
            return set_text(question->criteria, label, source, sign + 1 + strspn(sign + 1, " "));
    }
    return fail(SAYSO_INVALID,
                "--describe \"%s\" names no label. Write LABEL=TEXT, after the --choice or --score "
                "that lists LABEL.",
                source->value);
}

typedef int adder(draft *question, const argument *source);

static adder *const adders[FLAG_COUNT] = {
    [FLAG_CHOICE] = add_labels,        [FLAG_SCORE] = add_labels,
    [FLAG_BOOLEAN] = add_instructions, [FLAG_INSTRUCTIONS] = add_instructions,
    [FLAG_DESCRIBE] = add_description, [FLAG_TRUE] = add_side,
    [FLAG_FALSE] = add_side,           [FLAG_ID] = add_id,
};

static json_t *levels_of(json_t *criteria) {
    json_t *levels = json_array(), *description;
    const char *label;
    json_object_foreach(criteria, label, description) {
        json_array_append_new(levels, json_is_null(description) ? json_string(label)
                                                                : json_incref(description));
    }
    return levels;
}

static int finish(json_t *questions, draft *question) {
    const flag_spec *spec = &flag_specs[question->type];
    if (spec->is_list && json_object_size(question->criteria) < 2)
        return fail(SAYSO_INVALID, "--%s needs at least 2 labels, with commas between: --%s %s",
                    spec->name, spec->name, spec->value);
    if (question->type == FLAG_SCORE)
        json_object_set_new(question->fields, "criteria", levels_of(question->criteria));
    else if (json_object_size(question->criteria) > 0)
        json_object_set(question->fields, "criteria", question->criteria);

    char numbered[32];
    const char *id = json_string_value(json_object_get(question->fields, "id"));
    if (id && json_object_get(questions, id))
        return fail(SAYSO_INVALID, "Two questions have the id \"%s\". Rename one.", id);
    if (!id)
        id = spec->name;
    for (int number = 2; json_object_get(questions, id); number++, id = numbered)
        snprintf(numbered, sizeof numbered, "%s%d", spec->name, number);
    json_object_set(questions, id, question->fields);
    json_object_del(question->fields, "id");
    return SAYSO_OK;
}

static int add_question(json_t *questions, const argument *begin, const argument *end, flag type) {
    draft question = {type, json_pack("{ss}", "type", flag_specs[type].name), json_object()};
    int status = SAYSO_OK;
    /* Its own flag goes first, so that the labels are there to be described. */
    for (int pass = 0; pass < 2; pass++)
        for (const argument *at = begin; at < end && status == SAYSO_OK; at++) {
            adder *add = adders[at->flag];
            if (add && (at->flag == type) == (pass == 0))
                status = add(&question, at);
        }
    if (status == SAYSO_OK)
        status = finish(questions, &question);
    json_decref(question.fields);
    json_decref(question.criteria);
    return status;
}

static const argument *next_question(const argument *at, const argument *end) {
    while (at < end && (at->continues || !(at->flag == FLAG_CHOICE || at->flag == FLAG_SCORE ||
                                           at->flag == FLAG_BOOLEAN)))
        at++;
    return at;
}

int questions_from_flags(json_t *questions, const arguments *given) {
    const argument *begin = given->items, *end = begin + given->count;
    const argument *head = next_question(begin, end);
    if (head == end)
        return fail(SAYSO_INVALID, "There is no question. Add --choice a,b,c, --score "
                                   "low,mid,high or --boolean QUESTION.");
    /* Flags that come before every question belong to the first. */
    while (head < end) {
        const argument *next = next_question(head + 1, end);
        TRY(add_question(questions, begin, next, head->flag));
        begin = head = next;
    }
    return SAYSO_OK;
}
