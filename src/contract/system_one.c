#include "contract/system_one.h"

const wire_limits system_one_limits = {.max_labels = 255, .max_levels = 10, .has_confidence = true};

static json_t *find_answer(json_t *answers, const question *asked, size_t position) {
    (void)position;
    return json_object_get(answers, asked->id);
}

/* On the wire a score's probabilities are an object too, keyed "0", "1", ... */
static json_t *find_probability(json_t *probabilities, const question *asked, size_t index) {
    return json_object_get(probabilities, asked->options[index].label);
}

static const wire_dialect dialect = {"noul", "noul", find_answer, find_probability};

static json_t *write_instructions(arena *memory, const question *asked, bool is_hosted) {
    if (is_hosted)
        return json_incref(asked->instructions);
    json_t *entry = wire_instructions(asked), *string = wire_string(memory, entry);
    json_decref(entry);
    return string;
}

/* NULL for a boolean with neither side described. A level may not be null. */
static json_t *write_criteria(arena *memory, const question *asked, bool is_hosted) {
    if (asked->type == QUESTION_BOOLEAN && !asked->options[0].description &&
        !asked->options[1].description)
        return NULL;
    json_t *criteria = asked->type == QUESTION_SCORE ? json_array() : json_object();
    for (size_t i = 0; i < asked->option_count; i++) {
        const option *each = &asked->options[i];
        json_t *entry =
            is_hosted ? json_incref(each->description) : wire_string(memory, each->description);
        if (asked->type == QUESTION_SCORE)
            json_array_append_new(criteria, entry ? entry : json_string(""));
        else if (entry || asked->type == QUESTION_CHOICE)
            json_object_set_new(criteria, each->label, entry ? entry : json_null());
    }
    return criteria;
}

json_t *system_one_write_request(arena *memory, const batch *request, const char *model,
                                 bool is_hosted) {
    json_t *questions = json_object();
    for (size_t i = 0; i < request->question_count; i++) {
        const question *asked = &request->questions[i];
        json_t *instructions = write_instructions(memory, asked, is_hosted);
        json_object_set_new(questions, asked->id,
                            json_pack("{ss so* so*}", "type", wire_type(&dialect, asked->type),
                                      "instructions", instructions, "criteria",
                                      write_criteria(memory, asked, is_hosted)));
    }
    /* A null state counts as a missing one. */
    json_t *state = json_is_null(request->state) ? json_string("") : json_incref(request->state);
    return json_pack("{ss so so}", "model", model, "state", state, "questions", questions);
}

int system_one_read_response(json_t **result, json_t *response, const batch *request) {
    if (json_is_true(json_object_get(response, "truncated")))
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "The server cut the evidence short, so its answer was dropped. "
                                 "Send less evidence.");
    return wire_read_response(result, response, request, &dialect);
}
