#include "contract/wire.h"

#include "contract/compact.h"

static bool says_something(const json_t *entry) {
    if (json_is_string(entry))
        return text_trimmed(json_string_text(entry)).length > 0;
    return entry;
}

int wire_check(const wire_limits *limits, const batch *request) {
    for (size_t i = 0; i < request->question_count; i++) {
        const question *asked = &request->questions[i];
        size_t most = asked->type == QUESTION_SCORE ? limits->max_levels : limits->max_labels;
        if (asked->option_count > most)
            return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                     "questions.%.100s.criteria has %zu options, and this model "
                                     "takes %zu. Group them, and ask in two steps.",
                                     asked->id, asked->option_count, most);
        bool is_described = says_something(asked->instructions) || asked->type == QUESTION_CHOICE;
        for (size_t j = 0; j < asked->option_count; j++)
            is_described |= says_something(asked->options[j].description);
        if (!is_described)
            return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                     "questions.%.100s has nothing to ask, since a model does not "
                                     "read its id. Give it instructions, or describe its criteria.",
                                     asked->id);
    }
    return SAYSO_OK;
}

json_t *wire_capabilities(const wire_limits *limits) {
    return json_pack("{s[sss] sI sI sb ss}", "questionTypes", "boolean", "choice", "score",
                     "maxChoiceAlternatives", (json_int_t)limits->max_labels, "maxScoreLevels",
                     (json_int_t)limits->max_levels, "requiresBooleanCriteria", false, "confidence",
                     limits->has_confidence ? "provider-specific" : "none");
}

json_t *wire_string(arena *memory, json_t *entry) {
    if (!entry)
        return NULL;
    text string = compact_entry(memory, entry);
    return json_stringn(string.bytes, string.length);
}

json_t *wire_instructions(const question *asked) {
    static const char *const neutral[] = {
        [QUESTION_CHOICE] = "Which option fits best?",
        [QUESTION_SCORE] = "Which level fits best?",
        [QUESTION_BOOLEAN] = "Is this true, by the criteria?",
    };
    return says_something(asked->instructions) ? json_incref(asked->instructions)
                                               : json_string(neutral[asked->type]);
}

const char *wire_type(const wire_dialect *dialect, question_type type) {
    return type == QUESTION_BOOLEAN ? dialect->boolean_type : question_type_name(type);
}

void wire_blame(const question *asked, const char *problem) {
    failure_set(REASON_INVALID_RESPONSE,
                "The server's reply was refused: %s%.100s%s%s. Check the provider's api and "
                "baseUrl, or use another model.",
                asked ? "for questions." : "", asked ? asked->id : "", asked ? ", " : "", problem);
}

int wire_refused(const question *asked) {
    return error_unavailable(REASON_UNSUPPORTED_INPUT,
                             "The model declined to answer questions.%.100s, which is not a "
                             "\"no\". Reword it, or use another model.",
                             asked->id);
}

/* Servers write null for what they do not have. */
static json_t *given(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static size_t size_of(const json_t *container) {
    return json_object_size(container) + json_array_size(container);
}

static int read_answer(json_t **out, json_t *sent, const question *asked,
                       const wire_dialect *dialect) {
    const json_t *type = json_object_get(sent, "type");
    const char *name = question_type_name(asked->type);
    if (json_string_is(type, "refusal"))
        return wire_refused(asked);
    if (!json_string_is(type, wire_type(dialect, asked->type)))
        return wire_malformed(asked, "there is no answer of its type");
    if (asked->type == QUESTION_BOOLEAN) {
        *out = json_pack("{ss sO*}", "type", name, "probabilityTrue",
                         given(sent, dialect->boolean_field));
        return SAYSO_OK;
    }
    json_t *listed = given(sent, "probabilities");
    if (size_of(listed) != asked->option_count)
        return wire_malformed(asked, "there is not one probability for each option");
    json_t *probabilities = asked->type == QUESTION_SCORE ? json_array() : json_object();
    for (size_t i = 0; i < asked->option_count; i++) {
        json_t *probability = dialect->find_probability(listed, asked, i);
        if (asked->type == QUESTION_SCORE)
            json_array_append(probabilities, probability);
        else
            json_object_set(probabilities, asked->options[i].label, probability);
    }
    *out = json_pack("{ss sO* so* sO*}", "type", name, name, given(sent, name), "probabilities",
                     probabilities, "confidence", given(sent, "confidence"));
    return SAYSO_OK;
}

int wire_read_response(json_t **result, json_t *response, const batch *request,
                       const wire_dialect *dialect) {
    json_t *sent = given(response, "answers"), *usage = given(response, "usage");
    if (size_of(sent) != request->question_count)
        return wire_malformed(NULL, "it does not have one answer for each question");
    if (usage && !json_is_object(usage))
        return wire_malformed(NULL, "its usage is not an object");
    json_t *answers = json_object();
    *result =
        json_pack("{sO* so so*}", "model", given(response, "model"), "answers", answers, "usage",
                  usage ? json_pack("{sO* sO*}", "inputTokens", given(usage, "input_tokens"),
                                    "outputTokens", given(usage, "output_tokens"))
                        : NULL);
    for (size_t i = 0; i < request->question_count; i++) {
        const question *asked = &request->questions[i];
        json_t *answer = NULL;
        TRY(read_answer(&answer, dialect->find_answer(sent, asked, i), asked, dialect));
        json_object_set_new(answers, asked->id, answer);
    }
    return SAYSO_OK;
}
