#include "runtime/log.h"

#include <math.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

#include "contract/compact.h"

enum { REFERENCE_BYTES = 12, WARNING_INTERVAL_MS = 60000 };

static json_t *hashed(const char *name) {
    if (!name)
        return NULL;
    unsigned char digest[SHA256_DIGEST_LENGTH];
    char digits[2 * REFERENCE_BYTES + 1];
    SHA256((const unsigned char *)name, strlen(name), digest);
    for (size_t i = 0; i < REFERENCE_BYTES; i++)
        snprintf(digits + 2 * i, 3, "%02x", digest[i]);
    return json_string(digits);
}

/* Takes `record`. */
static void emit(runtime_call *call, json_t *record) {
    call->runtime->log(call->runtime->log_context, compact_json(&call->memory, record).bytes);
    json_decref(record);
}

static json_t *record_new(const runtime_call *call, const sayso_outcome *outcome, int status,
                          double latency_ms) {
    const batch *request = &outcome->request;
    json_t *record = json_pack(
        "{ss ss so* so* so* so* so* sb sf ss ss* ss}", "level", "debug", "logger", "decisions",
        "purposeRef", hashed(call->options.purpose), "providerRef",
        hashed(call->reference.provider), "modelRef", hashed(call->reference.model),
        "questionCount", request->json ? json_integer((json_int_t)request->question_count) : NULL,
        "jsonInputBytes", request->json ? json_integer((json_int_t)request->compact.length) : NULL,
        "providerDispatched", call->is_admitted, "latencyMs", round(latency_ms * 1e3) / 1e3,
        "status",
        status == SAYSO_OK            ? "ok"
        : status == SAYSO_UNAVAILABLE ? "unavailable"
                                      : "rejected",
        "reason", status == SAYSO_UNAVAILABLE ? sayso_last_reason() : NULL, "callerEffect",
        "not-observed");
    if (status == SAYSO_OK) {
        const json_t *usage = json_object_get(outcome->result, "usage");
        json_object_update_new(record, json_pack("{sO? sO?}", "actualInputTokens",
                                                 json_object_get(usage, "inputTokens"),
                                                 "actualOutputTokens",
                                                 json_object_get(usage, "outputTokens")));
    }
    return record;
}

static bool is_time_to_warn(sayso_runtime *runtime, double now_ms) {
    pthread_mutex_lock(&runtime->mutex);
    bool is_due = now_ms >= runtime->next_warning_ms;
    if (is_due)
        runtime->next_warning_ms = now_ms + WARNING_INTERVAL_MS;
    pthread_mutex_unlock(&runtime->mutex);
    return is_due;
}

void log_decision(runtime_call *call, const sayso_outcome *outcome, int status, double start_ms) {
    if (!call->runtime->log)
        return;
    const failure cause = *failure_latest();
    double now_ms = call->runtime->clock();
    emit(call, record_new(call, outcome, status, now_ms - start_ms));
    if (status == SAYSO_UNAVAILABLE && cause.reason == REASON_UNSUPPORTED_INPUT &&
        is_time_to_warn(call->runtime, now_ms))
        emit(call, json_pack("{ss ss ss}", "level", "warning", "logger", "decisions", "message",
                             "A request was too large, or of a shape that its model cannot take."));
    *failure_latest() = cause;
}
