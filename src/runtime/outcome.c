#include "runtime/outcome.h"

#include <math.h>
#include <string.h>

#include "contract/answer.h"
#include "contract/compact.h"

sayso_outcome *outcome_new(void) {
    arena memory = {0};
    sayso_outcome *outcome = arena_new(&memory, sayso_outcome, 1);
    outcome->memory = memory;
    return outcome;
}

/* Takes `value`. */
static const char *json_of(sayso_outcome *outcome, json_t *value) {
    const char *json = compact_json(&outcome->memory, value).bytes;
    json_decref(value);
    return json;
}

/* The result goes in as text, because printing its numbers again would be slow. */
void outcome_set_answered(sayso_outcome *outcome, json_t *provenance) {
    outcome->json =
        arena_format(&outcome->memory, "{\"status\":\"ok\",\"result\":%s,\"provenance\":%s}",
                     outcome->result_json.bytes, json_of(outcome, provenance));
}

void outcome_set_unavailable(sayso_outcome *outcome) {
    json_decref(outcome->result);
    outcome->result = NULL;
    batch_free(&outcome->request);
    failure *cause = arena_new(&outcome->memory, failure, 1);
    *cause = *failure_latest();
    outcome->cause = cause;
    outcome->reason = sayso_last_reason();
    outcome->json = json_of(outcome, json_pack("{ss ss ss}", "status", "unavailable", "reason",
                                               outcome->reason, "guidance", cause->message));
}

void sayso_outcome_free(sayso_outcome *outcome) {
    if (!outcome)
        return;
    json_decref(outcome->result);
    batch_free(&outcome->request);
    arena memory = outcome->memory;
    arena_free(&memory);
}

const char *sayso_outcome_json(const sayso_outcome *outcome) {
    return outcome->json;
}

const char *sayso_outcome_request(const sayso_outcome *outcome) {
    return outcome->request.compact.bytes;
}

const char *sayso_outcome_reason(const sayso_outcome *outcome) {
    return outcome->reason;
}

const char *sayso_outcome_pull(const sayso_outcome *outcome) {
    return outcome && outcome->cause && outcome->cause->pull[0] ? outcome->cause->pull : NULL;
}

typedef struct {
    const question *asked;
    const json_t *answer;
} exchange;

static int find_exchange(exchange *out, const sayso_outcome *outcome, const char *id) {
    if (!outcome)
        return error_invalid("The outcome is NULL. Check the status of sayso_decide.");
    if (outcome->cause) {
        *failure_latest() = *outcome->cause;
        return SAYSO_UNAVAILABLE;
    }
    for (size_t i = 0; i < outcome->request.question_count; i++) {
        if (strcmp(outcome->request.questions[i].id, id) == 0) {
            out->asked = &outcome->request.questions[i];
            out->answer = json_object_get(json_object_get(outcome->result, "answers"), id);
            return SAYSO_OK;
        }
    }
    return error_invalid("The request has no question with the id \"%.100s\".", id);
}

static int find_field(const json_t **out, const sayso_outcome *outcome, const char *id,
                      question_type type, const char *field) {
    exchange found;
    TRY(find_exchange(&found, outcome, id));
    if (found.asked->type != type)
        return error_invalid("The question \"%.100s\" is a %s, not a %s.", id,
                             question_type_name(found.asked->type), question_type_name(type));
    *out = json_object_get(found.answer, field);
    return SAYSO_OK;
}

static int find_number(double *out, const sayso_outcome *outcome, const char *id,
                       question_type type, const char *field) {
    const json_t *number;
    int status = find_field(&number, outcome, id, type, field);
    *out = status == SAYSO_OK ? json_number_value(number) : NAN;
    return status;
}

int sayso_outcome_choice(const char **out, const sayso_outcome *outcome, const char *id) {
    const json_t *label;
    int status = find_field(&label, outcome, id, QUESTION_CHOICE, "choice");
    *out = status == SAYSO_OK ? json_string_value(label) : NULL;
    return status;
}

int sayso_outcome_score(double *out, const sayso_outcome *outcome, const char *id) {
    return find_number(out, outcome, id, QUESTION_SCORE, "score");
}

int sayso_outcome_probability_true(double *out, const sayso_outcome *outcome, const char *id) {
    return find_number(out, outcome, id, QUESTION_BOOLEAN, "probabilityTrue");
}

int sayso_outcome_probability(double *out, const sayso_outcome *outcome, const char *id,
                              const char *label) {
    *out = NAN;
    exchange found;
    TRY(find_exchange(&found, outcome, id));
    for (size_t i = 0; i < found.asked->option_count; i++) {
        if (strcmp(found.asked->options[i].label, label) == 0) {
            *out = answer_probability(found.answer, found.asked, i);
            return SAYSO_OK;
        }
    }
    return error_invalid("The question \"%.100s\" has no option \"%.100s\".", id, label);
}
