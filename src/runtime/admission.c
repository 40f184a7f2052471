#include "runtime/admission.h"

#include <math.h>
#include <time.h>

static int take_place(runtime_call *call, size_t places) {
    provider_slot *slot = call->slot;
    TRY(stop_check(&call->stop));
    TRY(breaker_check(&slot->health, slot->id, call->admitted_ms));
    if (slot->counts.active >= places)
        return error_unavailable(REASON_OVERLOADED,
                                 "%s is at its limit of %zu calls in flight. Ask again when one "
                                 "has ended, or raise models.providers.%s.maxInFlight.",
                                 slot->id, places, slot->id);
    slot->counts.active++;
    breaker_enter(&slot->health, call);
    call->generation = slot->generation;
    call->is_admitted = true;
    return SAYSO_OK;
}

int admission_enter(runtime_call *call, double limit_ms) {
    const provider_settings *limits = settings_provider(&call->held->values, call->slot->id);
    call->admitted_ms = call->runtime->clock();
    call->stop.clock = call->runtime->clock;
    call->stop.retired = &call->retired;
    pthread_mutex_lock(&call->runtime->mutex);
    int status = take_place(call, limits->max_in_flight);
    pthread_mutex_unlock(&call->runtime->mutex);
    call->details.timeout_ms =
        limits->timeout_ms ? fmin(limit_ms, (double)limits->timeout_ms) : limit_ms;
    call->stop.deadline_ms = call->admitted_ms + call->details.timeout_ms;
    return status;
}

static void count_success(provider_counts *counts, const json_t *result) {
    const json_t *usage = json_object_get(result, "usage");
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    counts->successes++;
    counts->recent_success_ms = floor((double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6);
    counts->input_tokens += json_number_value(json_object_get(usage, "inputTokens"));
    counts->output_tokens += json_number_value(json_object_get(usage, "outputTokens"));
}

void admission_leave(runtime_call *call, int status, const json_t *result) {
    provider_slot *slot = call->slot;
    if (!slot)
        return;
    double now_ms = call->runtime->clock();
    pthread_mutex_lock(&call->runtime->mutex);
    if (status == SAYSO_OK)
        count_success(&slot->counts, result);
    else if (status == SAYSO_UNAVAILABLE)
        slot->counts.reasons[failure_latest()->reason]++;
    if (call->is_admitted) {
        slot->counts.active--;
        slot->counts.latency_ms += now_ms - call->admitted_ms;
        breaker_leave(&slot->health, call);
        /* A retired call says nothing about the settings that replaced its own. */
        if (slot->has_breaker && !call->retired)
            breaker_record(&slot->health, status, failure_latest(), now_ms);
    }
    pthread_mutex_unlock(&call->runtime->mutex);
}
