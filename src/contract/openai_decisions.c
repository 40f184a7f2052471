#include "contract/openai_decisions.h"

#include "contract/compact.h"

const wire_limits openai_decisions_limits = {
    .max_labels = 255, .max_levels = 10, .has_confidence = true};

static json_t *find_answer(json_t *answers, const question *asked, size_t position) {
    json_t *answer = json_array_get(answers, position);
    return json_string_is(json_object_get(answer, "name"), asked->id) ? answer : NULL;
}

static bool is_about(const json_t *item, const question *asked, size_t index) {
    const json_t *value = json_object_get(item, "value");
    if (asked->type == QUESTION_CHOICE)
        return json_string_is(value, asked->options[index].label);
    return json_is_number(value) && json_number_value(value) == (double)index &&
           json_string_is(json_object_get(item, "label"), asked->options[index].label);
}

/* The items may come in any order. */
static json_t *find_probability(json_t *probabilities, const question *asked, size_t index) {
    for (size_t i = 0; i < json_array_size(probabilities); i++) {
        const json_t *item = json_array_get(probabilities, i);
        if (is_about(item, asked, index))
            return json_object_get(item, "probability");
    }
    return NULL;
}

static const wire_dialect dialect = {"predicate", "probability", find_answer, find_probability};

/* A predicate has no criteria, so its sides go into the instructions. */
static json_t *write_instructions(arena *memory, const question *asked) {
    static const char *const leads[] = {"\nTrue criterion: ", "\nFalse criterion: "};
    text_builder whole = {.memory = memory};
    if (asked->instructions)
        text_append(&whole, compact_entry(memory, asked->instructions));
    for (size_t i = 0; asked->type == QUESTION_BOOLEAN && i < COUNT_OF(leads); i++) {
        if (asked->options[i].description) {
            text_append(&whole, text_of(leads[i]));
            text_append(&whole, compact_entry(memory, asked->options[i].description));
        }
    }
    return json_stringn(text_built(&whole).bytes, whole.length);
}

static json_t *write_question(arena *memory, const question *asked) {
    json_t *written = json_pack("{ss ss so}", "type", wire_type(&dialect, asked->type), "name",
                                asked->id, "instructions", write_instructions(memory, asked));
    if (asked->type == QUESTION_BOOLEAN)
        return written;
    bool is_choice = asked->type == QUESTION_CHOICE;
    json_t *options = json_array();
    for (size_t i = 0; i < asked->option_count; i++)
        json_array_append_new(
            options, json_pack("{ss so*}", is_choice ? "value" : "label", asked->options[i].label,
                               "description", wire_string(memory, asked->options[i].description)));
    json_object_set_new(written, is_choice ? "choices" : "levels", options);
    return written;
}

json_t *openai_decisions_write_request(arena *memory, const batch *request, const char *model) {
    json_t *questions = json_array();
    for (size_t i = 0; i < request->question_count; i++)
        json_array_append_new(questions, write_question(memory, &request->questions[i]));
    return json_pack("{ss so so}", "model", model, "input", wire_string(memory, request->state),
                     "questions", questions);
}

int openai_decisions_read_response(json_t **result, json_t *response, const batch *request) {
    return wire_read_response(result, response, request, &dialect);
}
