#include "contract/answer.h"

#include <math.h>

#include "contract/bounds.h"
#include "contract/compact.h"
#include "contract/name.h"

enum { MAX_MODEL_LENGTH = 256 };

/* jansson holds no NaN or infinity, so such a field is left out here and fails validation. */
static void fill_choice(json_t *answer, const question *asked, const double *probabilities) {
    json_t *by_label = json_object();
    size_t best = 0;
    for (size_t i = 0; i < asked->option_count; i++) {
        json_object_set_new(by_label, asked->options[i].label, json_real(probabilities[i]));
        if (probabilities[i] > probabilities[best])
            best = i;
    }
    json_object_set_new(answer, "choice", json_string(asked->options[best].label));
    json_object_set_new(answer, "probabilities", by_label);
}

static void fill_score(json_t *answer, const question *asked, const double *probabilities) {
    json_t *by_level = json_array();
    double mean = 0;
    for (size_t i = 0; i < asked->option_count; i++) {
        json_array_append_new(by_level, json_real(probabilities[i]));
        mean += (double)i * probabilities[i];
    }
    json_object_set_new(answer, "score", json_real(fmin((double)asked->option_count - 1, mean)));
    json_object_set_new(answer, "probabilities", by_level);
}

static void fill_boolean(json_t *answer, const question *asked, const double *probabilities) {
    (void)asked;
    json_object_set_new(answer, "probabilityTrue", json_real(probabilities[0]));
}

static double number_of(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double number_in(const json_t *object, const char *key) {
    return number_of(json_object_get(object, key));
}

static bool is_between(double value, double low, double high) {
    return value >= low && value <= high;
}

double answer_probability(const json_t *answer, const question *asked, size_t index) {
    const json_t *probabilities = json_object_get(answer, "probabilities");
    if (asked->type == QUESTION_CHOICE)
        return number_in(probabilities, asked->options[index].label);
    if (asked->type == QUESTION_SCORE)
        return number_of(json_array_get(probabilities, index));
    double probability_true = number_in(answer, "probabilityTrue");
    return index == 0 ? probability_true : 1 - probability_true;
}

/* Each `*_fault` says what is wrong, or returns NULL. */
static const char *distribution_fault(const json_t *answer, const question *asked, size_t count) {
    if (count != asked->option_count)
        return "probabilities needs exactly one value for each option";
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        double probability = answer_probability(answer, asked, i);
        if (!is_between(probability, 0, 1))
            return "an option has no probability from 0 to 1";
        total += probability;
    }
    return total > 0 ? NULL : "every probability is 0";
}

static const char *choice_fault(const json_t *answer, const question *asked) {
    bool offered = false;
    for (size_t i = 0; i < asked->option_count; i++)
        offered |= json_string_is(json_object_get(answer, "choice"), asked->options[i].label);
    if (!offered)
        return "choice is not an offered label";
    return distribution_fault(answer, asked,
                              json_object_size(json_object_get(answer, "probabilities")));
}

static const char *score_fault(const json_t *answer, const question *asked) {
    if (!is_between(number_in(answer, "score"), 0, (double)asked->option_count - 1))
        return "score is not a position among the levels";
    return distribution_fault(answer, asked,
                              json_array_size(json_object_get(answer, "probabilities")));
}

static const char *boolean_fault(const json_t *answer, const question *asked) {
    (void)asked;
    return is_between(number_in(answer, "probabilityTrue"), 0, 1)
               ? NULL
               : "probabilityTrue is not a number from 0 to 1";
}

static const struct {
    void (*fill)(json_t *answer, const question *asked, const double *probabilities);
    const char *(*fault)(const json_t *answer, const question *asked);
} shapes[] = {
    [QUESTION_CHOICE] = {fill_choice, choice_fault},
    [QUESTION_SCORE] = {fill_score, score_fault},
    [QUESTION_BOOLEAN] = {fill_boolean, boolean_fault},
};

json_t *answer_new(const question *asked, const double *probabilities) {
    json_t *answer = json_pack("{ss}", "type", question_type_name(asked->type));
    shapes[asked->type].fill(answer, asked, probabilities);
    return answer;
}

static const char *answer_fault(const json_t *answer, const question *asked) {
    if (!json_is_object(answer))
        return "it is missing, or not an object";
    if (!json_string_is(json_object_get(answer, "type"), question_type_name(asked->type)))
        return "type is not the question's";
    const json_t *confidence = json_object_get(answer, "confidence");
    if (confidence && !json_is_number(confidence))
        return "confidence is not a number";
    return shapes[asked->type].fault(answer, asked);
}

static bool is_usage(const json_t *usage) {
    size_t counts = (size_t)is_between(number_in(usage, "inputTokens"), 0, INFINITY) +
                    (size_t)is_between(number_in(usage, "outputTokens"), 0, INFINITY);
    return json_is_object(usage) && json_object_size(usage) == counts;
}

static const char *result_fault(text *compact, arena *memory, json_t *result,
                                const batch *request) {
    if (!json_is_object(result))
        return "it is not an object";
    *compact = compact_json(memory, result);
    const char *excess = bounds_excess(*compact);
    if (excess)
        return arena_format(memory, "it %s", excess);
    json_t *model = json_object_get(result, "model");
    if (!json_is_string(model) || !name_fits(compact_entry(memory, model), MAX_MODEL_LENGTH))
        return "model is not a string of 1 to 256 characters";
    const json_t *answers = json_object_get(result, "answers");
    if (json_object_size(answers) != request->question_count)
        return "answers needs exactly one answer for each question";
    const json_t *usage = json_object_get(result, "usage");
    if (usage && !is_usage(usage))
        return "usage may hold only the counts inputTokens and outputTokens";
    for (size_t i = 0; i < request->question_count; i++) {
        const question *asked = &request->questions[i];
        const char *fault = answer_fault(json_object_get(answers, asked->id), asked);
        if (fault)
            return arena_format(memory, "in answers.%.80s, %s", asked->id, fault);
    }
    return NULL;
}

int result_validate(text *compact, arena *memory, json_t *result, const batch *request) {
    const char *fault = result_fault(compact, memory, result, request);
    return fault ? error_unavailable(REASON_INVALID_RESPONSE,
                                     "The model's result was refused: %s. Check the model with "
                                     "`sayso probe`, or use another.",
                                     fault)
                 : SAYSO_OK;
}
