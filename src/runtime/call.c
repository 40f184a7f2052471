#include "runtime/call.h"

#include <math.h>

#include "config/fields.h"
#include "contract/name.h"
#include "runtime/cancel.h"
#include "runtime/options.h"

enum { MAX_NAME_LENGTH = 128, MAX_TIMEOUT_MS = 30000 };

static int check_name(const char *field, const char *value) {
    if (value && !name_fits(text_of(value), MAX_NAME_LENGTH))
        return error_invalid("The %s must be 1 to %d characters of UTF-8.", field, MAX_NAME_LENGTH);
    return SAYSO_OK;
}

static int read_call_options(sayso_call_options *out, arena *memory,
                             const sayso_call_options *given) {
    TRY(options_read(out, sizeof *out, given));
    TRY(check_name("purpose", out->purpose));
    TRY(check_name("rubric version", out->rubric_version));
    if (!isfinite(out->timeout_ms) || out->timeout_ms < 0)
        return error_invalid("timeout_ms must be finite and above 0, or 0 for the default.");
    if (out->timeout_ms == 0 || out->timeout_ms > MAX_TIMEOUT_MS)
        out->timeout_ms = MAX_TIMEOUT_MS;
    if (!out->rubric_version)
        out->rubric_version = "unversioned";
    if (!out->purpose)
        out->purpose = "unspecified";
    if (out->agent && !*(out->agent = text_copy(memory, text_trimmed(text_of(out->agent)))))
        return error_invalid("The agent's id is blank. Name an agent, or leave it out.");
    return SAYSO_OK;
}

int call_begin(runtime_call *call, sayso_runtime *runtime, const sayso_call_options *options) {
    *call = (runtime_call){.runtime = runtime};
    TRY(runtime_check(runtime));
    TRY(read_call_options(&call->options, &call->memory, options));
    if (call->options.model)
        TRY(reference_parse(&call->reference, &call->memory, call->options.model));
    call->stop.cancelled = call->options.cancel ? &call->options.cancel->triggered : NULL;
    call->details = (provider_call){
        .stop = &call->stop,
        .memory = &call->memory,
        .progress = call->options.progress,
        .progress_context = call->options.progress_context,
        .agent = call->options.agent,
    };
    return stop_check(&call->stop);
}

static int route(runtime_call *call) {
    call->held = runtime_hold_settings(call->runtime);
    if (!call->options.model) {
        const model_selection *chosen = settings_select(&call->held->values, call->options.agent);
        TRY(field_repeat(chosen->fault));
        call->reference = chosen->reference;
    }
    LIST_INSERT_HEAD(&call->runtime->calls, call, link);
    call->details.model = call->reference.model;
    call->slot = runtime_find_slot(call->runtime, call->reference.provider);
    call->source = call->slot ? call->slot->source : NULL;
    if (call->source)
        return SAYSO_OK;
    TRY(settings_check_enabled(&call->held->values, call->reference.provider));
    return error_unavailable(REASON_NOT_CONFIGURED,
                             "No provider is named \"%.100s\". Use a reference from `sayso "
                             "models`, such as " DEFAULT_MODEL ", or give the provider an api "
                             "and a baseUrl under models.providers in the configuration.",
                             call->reference.provider);
}

int call_route(runtime_call *call) {
    pthread_mutex_lock(&call->runtime->mutex);
    int status = route(call);
    pthread_mutex_unlock(&call->runtime->mutex);
    return status;
}

int call_check_ready(const runtime_call *call) {
    TRY(settings_check_enabled(&call->held->values, call->reference.provider));
    provider *source = call->source;
    return source->check_ready ? source->check_ready(source, call->reference.model) : SAYSO_OK;
}

void call_end(runtime_call *call) {
    if (call->held && call->reference.whole) {
        pthread_mutex_lock(&call->runtime->mutex);
        LIST_REMOVE(call, link);
        pthread_mutex_unlock(&call->runtime->mutex);
    }
    runtime_release_settings(call->held);
    arena_free(&call->memory);
}
