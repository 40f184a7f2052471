#include "runtime/decide.h"

#include <string.h>

#include "contract/answer.h"
#include "runtime/outcome.h"

/* A cancellation, and then the deadline, win over whatever the provider gave. */
static int overrule_if_stopped(int status, const stop_signal *stop) {
    if (!stop_due(stop))
        return status;
    failure earlier = status == SAYSO_UNAVAILABLE ? *failure_latest() : (failure){0};
    status = stop_check(stop);
    if (status != SAYSO_UNAVAILABLE)
        return status;
    /* The provider knows best what it was doing when time ran out, and whether a pull would help.
     */
    if (earlier.reason == REASON_DEADLINE)
        *failure_latest() = earlier;
    memcpy(failure_latest()->pull, earlier.pull, sizeof earlier.pull);
    return status;
}

static int find_answers(sayso_outcome *outcome, runtime_call *call, text request,
                        double timeout_ms) {
    TRY(batch_parse(&outcome->request, &outcome->memory, request));
    provider *source;
    TRY(runtime_find_provider(&source, call->runtime, call->reference.provider));
    call->stop.deadline_ms = monotonic_ms() + timeout_ms;
    int status = source->evaluate(&outcome->result, source, &outcome->request, &call->details);
    TRY(overrule_if_stopped(status, &call->stop));
    return result_validate(outcome->result, &outcome->request);
}

int decide_within(sayso_outcome **out, runtime_call *call, text request, double timeout_ms) {
    sayso_outcome *outcome = outcome_new();
    int status = find_answers(outcome, call, request, timeout_ms);
    if (status == SAYSO_OK) {
        outcome_set_answered(outcome,
                             json_pack("{ss ss ss}", "providerId", call->reference.provider,
                                       "rubricVersion", call->options.rubric_version,
                                       "runtimeGeneration", call->runtime->generation));
    } else if (status == SAYSO_UNAVAILABLE) {
        outcome_set_unavailable(outcome);
    } else {
        sayso_outcome_free(outcome);
        outcome = NULL;
    }
    *out = outcome;
    return status;
}

int sayso_decide(sayso_outcome **out, sayso_runtime *runtime, const char *request, size_t length,
                 const sayso_call_options *options) {
    *out = NULL;
    runtime_call call;
    int status = call_begin(&call, runtime, options);
    if (status == SAYSO_OK)
        status = decide_within(out, &call, (text){request, request ? length : 0},
                               call.options.timeout_ms);
    call_end(&call);
    return status;
}
