#include "providers/chat.h"

#include <math.h>

#include "contract/answer.h"
#include "contract/chat.h"

/* A count that any reply lacks is left out, since its sum would be too low. */
static void add_usage(json_t *total, const json_t *reply) {
    static const struct {
        const char *theirs, *ours;
    } counts[] = {{"prompt_tokens", "inputTokens"}, {"completion_tokens", "outputTokens"}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const json_t *count = json_object_get(json_object_get(reply, "usage"), counts[i].theirs);
        json_t *sum = json_object_get(total, counts[i].ours);
        if (json_is_number(count))
            json_real_set(sum, json_number_value(sum) + json_number_value(count));
        else
            json_object_del(total, counts[i].ours);
    }
}

static int ask_once(double *probabilities, json_t *result, const endpoint *target, json_t *state,
                    const question *asked, size_t first, const char *model) {
    arena memory = {0}; /* each prompt holds the whole state */
    json_t *body = chat_write_request(&memory, state, asked, first, model), *reply;
    arena_free(&memory);
    endpoint_extend_body(body, target->server->extra_body);
    int status = endpoint_post(&reply, target, json_incref(body));
    if (status == SAYSO_OK)
        status = chat_check_read_whole(reply, body);
    json_decref(body);
    if (status == SAYSO_OK)
        status = chat_read_response(probabilities, reply, asked, first);
    add_usage(json_object_get(result, "usage"), reply);
    if (json_string_length(json_object_get(reply, "model")) > 0)
        json_object_set(result, "model", json_object_get(reply, "model"));
    json_decref(reply);
    return status;
}

/* The geometric mean over the orders cancels a model's taste for a place in the list. Levels are
 * never reordered, since their order is their meaning. */
static int answer_question(json_t *result, const endpoint *target, json_t *state,
                           const question *asked, const char *model) {
    size_t count = asked->option_count;
    size_t orders = target->server->rotates && asked->type != QUESTION_SCORE ? count : 1;
    double mean[CHAT_MAX_OPTIONS] = {0}, seen[CHAT_MAX_OPTIONS], total = 0;
    for (size_t first = 0; first < orders; first++) {
        TRY(ask_once(seen, result, target, state, asked, first, model));
        for (size_t i = 0; i < count; i++)
            mean[i] += log(seen[i]) / (double)orders;
    }
    for (size_t i = 0; i < count; i++)
        total += mean[i] = exp(mean[i]);
    for (size_t i = 0; i < count; i++)
        mean[i] /= total;
    json_object_set_new(json_object_get(result, "answers"), asked->id, answer_new(asked, mean));
    return SAYSO_OK;
}

int chat_evaluate(json_t **result, const endpoint *target, const batch *request,
                  const provider_call *call) {
    *result = json_pack("{ss s{} s{sf sf}}", "model", call->model, "answers", "usage",
                        "inputTokens", 0.0, "outputTokens", 0.0);
    for (size_t i = 0; i < request->question_count; i++)
        TRY(answer_question(*result, target, request->state, &request->questions[i], call->model));
    if (json_object_size(json_object_get(*result, "usage")) == 0)
        json_object_del(*result, "usage");
    return SAYSO_OK;
}
