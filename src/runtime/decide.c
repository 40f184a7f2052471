#include "runtime/decide.h"

#include <string.h>

#include "contract/answer.h"
#include "runtime/admission.h"
#include "runtime/log.h"
#include "runtime/outcome.h"

/* A cancellation, then the deadline, then a retirement win over whatever the provider gave. */
static int overrule_if_stopped(int status, const stop_signal *stop) {
    if (!stop_due(stop))
        return status;
    failure earlier = status == SAYSO_UNAVAILABLE ? *failure_latest() : (failure){0};
    status = stop_check(stop);
    if (status != SAYSO_UNAVAILABLE)
        return status;
    /* The provider knows what it was doing when time ran out, and whether a pull would help. */
    if (earlier.reason == REASON_DEADLINE)
        *failure_latest() = earlier;
    memcpy(failure_latest()->pull, earlier.pull, sizeof earlier.pull);
    return status;
}

static int find_answers(sayso_outcome *outcome, runtime_call *call, text request, double limit_ms) {
    TRY(batch_parse(&outcome->request, &outcome->memory, request));
    TRY(call_route(call));
    TRY(call_check_ready(call));
    TRY(admission_enter(call, limit_ms > 0 ? limit_ms : call->options.timeout_ms));
    int status =
        call->source->evaluate(&outcome->result, call->source, &outcome->request, &call->details);
    TRY(overrule_if_stopped(status, &call->stop));
    return result_validate(&outcome->result_json, &outcome->memory, outcome->result,
                           &outcome->request);
}

int decide_within(sayso_outcome **out, sayso_runtime *runtime, text request,
                  const sayso_call_options *options, double limit_ms) {
    *out = NULL;
    TRY(runtime_check(runtime));
    double start_ms = runtime->clock();
    sayso_outcome *outcome = outcome_new();
    runtime_call call;
    int status = call_begin(&call, runtime, options);
    if (status == SAYSO_OK)
        status = find_answers(outcome, &call, request, limit_ms);
    admission_leave(&call, status, outcome->result);
    log_decision(&call, outcome, status, start_ms);
    if (status == SAYSO_OK) {
        outcome_set_answered(outcome, json_pack("{ss ss ss}", "providerId", call.reference.provider,
                                                "rubricVersion", call.options.rubric_version,
                                                "runtimeGeneration", call.generation.digits));
    } else if (status == SAYSO_UNAVAILABLE) {
        outcome_set_unavailable(outcome);
    } else {
        sayso_outcome_free(outcome);
        outcome = NULL;
    }
    call_end(&call);
    *out = outcome;
    return status;
}

int sayso_decide(sayso_outcome **out, sayso_runtime *runtime, const char *request, size_t length,
                 const sayso_call_options *options) {
    return decide_within(out, runtime, (text){request, request ? length : 0}, options, 0);
}
