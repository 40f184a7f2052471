#include "runtime/call.h"

#include <math.h>

#include "contract/name.h"
#include "runtime/cancel.h"

enum { MAX_NAME_LENGTH = 128, MAX_TIMEOUT_MS = 30000 };

static int check_name(const char *field, const char *value) {
    if (value && !name_fits(text_of(value), MAX_NAME_LENGTH))
        return error_invalid("The %s must be 1 to %d characters of UTF-8.", field, MAX_NAME_LENGTH);
    return SAYSO_OK;
}

static int read_call_options(sayso_call_options *out, const sayso_runtime *runtime,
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
    if (!out->model)
        out->model = runtime->model;
    return SAYSO_OK;
}

int call_begin(runtime_call *call, const sayso_runtime *runtime,
               const sayso_call_options *options) {
    *call = (runtime_call){.runtime = runtime};
    if (!runtime)
        return error_invalid("The runtime is NULL. Make one with sayso_runtime_new.");
    TRY(read_call_options(&call->options, runtime, options));
    TRY(reference_parse(&call->reference, &call->memory, call->options.model));
    call->stop.cancelled = call->options.cancel ? &call->options.cancel->triggered : NULL;
    call->details = (provider_call){
        .model = call->reference.model,
        .stop = &call->stop,
        .memory = &call->memory,
        .progress = call->options.progress,
        .progress_context = call->options.progress_context,
    };
    return stop_check(&call->stop);
}

void call_end(runtime_call *call) {
    arena_free(&call->memory);
}
