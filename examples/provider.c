/* Adds a provider of its own, which answers a choice by counting each label in the evidence.
 *
 *     cc examples/provider.c -Iinclude -Lbuild -lsayso -ljansson -Wl,-rpath,"$PWD/build" -o own
 */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sayso.h>

/* One more than the mentions, so that no label is ruled out. */
static double weight_of(const char *label, const char *evidence) {
    double weight = 1;
    for (const char *at = evidence; (at = strstr(at, label)); at++)
        weight++;
    return weight;
}

static json_t *choose(json_t *criteria, const char *evidence) {
    const char *label, *best = NULL;
    json_t *description, *probabilities = json_object();
    double total = 0;
    json_object_foreach(criteria, label, description) {
        total += weight_of(label, evidence);
        if (!best || weight_of(label, evidence) > weight_of(best, evidence))
            best = label;
    }
    json_object_foreach(criteria, label, description) {
        json_object_set_new(probabilities, label, json_real(weight_of(label, evidence) / total));
    }
    return json_pack("{ss ss so}", "type", "choice", "choice", best, "probabilities",
                     probabilities);
}

static int answer_all(sayso_task *task, json_t *request, json_t *answers) {
    const char *evidence = json_string_value(json_object_get(request, "state")), *id;
    json_t *question;
    json_object_foreach(json_object_get(request, "questions"), id, question) {
        const char *type = json_string_value(json_object_get(question, "type"));
        if (!evidence || strcmp(type, "choice") != 0)
            return sayso_task_fail(task, "unsupported-input", "Ask a choice about a string.", 0);
        /* A provider with a service of its own checks this just before it sends the evidence. */
        int status = sayso_task_check(task);
        if (status != SAYSO_OK)
            return status;
        json_object_set_new(answers, id, choose(json_object_get(question, "criteria"), evidence));
    }
    json_t *result = json_pack("{ss sO}", "model", task->model, "answers", answers);
    char *json = json_dumps(result, JSON_COMPACT);
    int status = sayso_task_answer(task, json, json ? strlen(json) : 0);
    free(json);
    json_decref(result);
    return status;
}

static int evaluate(void *context, sayso_task *task) {
    (void)context;
    json_t *request = json_loads(task->request, JSON_DECODE_INT_AS_REAL, NULL);
    json_t *answers = json_object();
    int status = request ? answer_all(task, request, answers)
                         : sayso_task_fail(task, "unsupported-input", "Leave U+0000 out.", 0);
    json_decref(answers);
    json_decref(request);
    return status;
}

int main(void) {
    const sayso_provider words = {
        .size = sizeof words,
        .id = "words",
        .models = "[{\"id\": \"count\", \"name\": \"Counts the labels\", \"capabilities\":"
                  " {\"questionTypes\": [\"choice\"], \"confidence\": \"none\"}}]",
        .evaluate = evaluate,
    };
    const char *request = "{\"state\": \"I want a refund. A full refund, not a repair.\","
                          " \"questions\": {\"wish\": {\"type\": \"choice\","
                          "  \"criteria\": {\"repair\": null, \"refund\": null}}}}";
    const sayso_call_options options = {.size = sizeof options, .model = "words/count"};
    sayso_runtime *runtime = NULL;
    sayso_outcome *outcome = NULL;

    int status = sayso_runtime_new(&runtime, NULL);
    if (status == SAYSO_OK)
        status = sayso_register_provider(runtime, &words);
    if (status == SAYSO_OK)
        status = sayso_decide(&outcome, runtime, request, strlen(request), &options);
    if (status == SAYSO_OK)
        puts(sayso_outcome_json(outcome));
    else
        fprintf(stderr, "No answer: %s\n", sayso_last_error());

    sayso_outcome_free(outcome);
    sayso_runtime_free(runtime);
    return status;
}
