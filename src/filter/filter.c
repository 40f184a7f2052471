/* Whether an agent's optional tools can be left out of a turn. Any doubt or failure keeps them. */
#include <stdlib.h>
#include <string.h>

#include "config/settings.h"
#include "contract/compact.h"
#include "contract/document.h"
#include "filter/rubrics.h"
#include "runtime/options.h"

enum { DEFAULT_TIMEOUT_MS = 500 };

typedef struct {
    arena memory;
    sayso_runtime *runtime;
    sayso_call_options options;
    json_t *input, *request;
    user_turn asked;
    char *model, *model_after;
    sayso_outcome *outcome;
    const char *status, *reason;
} filtering;

static int conclude(filtering *job, const char *status, const char *reason) {
    job->status = status;
    job->reason = reason;
    return SAYSO_OK;
}

static int ask(filtering *job, const filter_rubric *rubric) {
    json_t *state = job->asked.state;
    job->request =
        json_pack("{sO so}", "state",
                  rubric->reads_request_alone ? json_object_get(state, "latestRequest") : state,
                  "questions", json_loads(rubric->questions, 0, NULL));
    const text request = compact_json(&job->memory, job->request);
    job->options.purpose = "tool-prefilter.semantic-gate";
    job->options.rubric_version = rubric->version;
    if (job->options.timeout_ms == 0)
        job->options.timeout_ms = DEFAULT_TIMEOUT_MS;
    return sayso_decide(&job->outcome, job->runtime, request.bytes, request.length, &job->options);
}

static int filter(filtering *job, text input) {
    text compact;
    int status = document_parse(&job->input, &compact, &job->memory, input);
    if (status == SAYSO_UNAVAILABLE)
        return conclude(job, "skipped", "context-too-large");
    TRY(status);
    TRY(turn_read(&job->asked, &job->memory, job->input));
    if (job->asked.skip)
        return conclude(job, "skipped", job->asked.skip);
    status = sayso_model_selected(&job->model, job->runtime, &job->options);
    if (status == SAYSO_UNAVAILABLE && failure_latest()->reason == REASON_DISABLED)
        return conclude(job, "skipped", "ineligible");
    TRY(status);

    model_reference selected;
    TRY(reference_parse(&selected, &job->memory, job->model));
    const bool local = strcmp(settings_provider_id(selected.provider), LOCAL_PROVIDER) == 0;
    const filter_rubric *rubric = local ? &rubric_by_topic : &rubric_by_instructions;
    const char *doubt = rubric->doubt ? rubric->doubt(&job->asked) : NULL;
    if (doubt)
        return conclude(job, "retained", doubt);
    TRY(ask(job, rubric));
    if (sayso_model_selected(&job->model_after, job->runtime, &job->options) != SAYSO_OK ||
        strcmp(job->model, job->model_after) != 0)
        return conclude(job, "retained", "selection-changed");
    doubt = rubric->judge(&job->asked, job->outcome);
    return doubt ? conclude(job, "retained", doubt) : conclude(job, "proposed", "conversational");
}

int sayso_needs_tools(int *needed, char **details, sayso_runtime *runtime, const char *turn,
                      size_t length, const sayso_call_options *options) {
    *needed = 1;
    if (details)
        *details = NULL;
    filtering job = {.runtime = runtime};
    int status = options_read(&job.options, sizeof job.options, options);
    if (status == SAYSO_OK)
        status = filter(&job, (text){turn, turn ? length : 0});
    const bool unavailable = status == SAYSO_UNAVAILABLE;
    if (unavailable)
        conclude(&job, "unavailable", sayso_last_reason());
    if (job.status) {
        *needed = strcmp(job.status, "proposed") != 0;
        json_t *verdict =
            json_pack("{sb ss ss ss* ss*}", "needsTools", *needed, "status", job.status, "reason",
                      job.reason, "guidance", unavailable ? sayso_last_error() : NULL, "pull",
                      sayso_outcome_pull(job.outcome));
        if (details)
            *details = strdup(compact_json(&job.memory, verdict).bytes);
        json_decref(verdict);
    }
    sayso_outcome_free(job.outcome);
    sayso_string_free(job.model);
    sayso_string_free(job.model_after);
    json_decref(job.request);
    json_decref(job.asked.state);
    json_decref(job.input);
    arena_free(&job.memory);
    return status;
}
