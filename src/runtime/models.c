/* Which model a call selects, and looking after its files. */
#include <stdlib.h>
#include <string.h>

#include "runtime/call.h"

int sayso_model_selected(char **out, sayso_runtime *runtime, const sayso_call_options *options) {
    *out = NULL;
    runtime_call call;
    int status = call_begin(&call, runtime, options);
    if (status == SAYSO_OK) {
        status = call_route(&call);
        if (call.reference.whole) /* even if nothing provides it */
            status =
                (*out = strdup(call.reference.whole)) ? SAYSO_OK : error_failed("Out of memory.");
    }
    call_end(&call);
    return status;
}

static int pull(runtime_call *call) {
    provider *source = call->source;
    return source->pull ? source->pull(source, &call->details) : call_check_ready(call);
}

static int verify(runtime_call *call) {
    if (!call->source->verify)
        return error_invalid("%s is not a local model, so it has no files to verify. Check it with "
                             "`sayso probe`.",
                             call->reference.whole);
    return call->source->verify(call->source, &call->details);
}

static int keep_up(int (*job)(runtime_call *), sayso_runtime *runtime,
                   const sayso_call_options *options) {
    runtime_call call;
    int status = call_begin(&call, runtime, options);
    if (status == SAYSO_OK)
        status = call_route(&call);
    if (status == SAYSO_OK)
        status = job(&call);
    call_end(&call);
    return status;
}

int sayso_model_pull(sayso_runtime *runtime, const sayso_call_options *options) {
    return keep_up(pull, runtime, options);
}

int sayso_model_verify(sayso_runtime *runtime, const sayso_call_options *options) {
    return keep_up(verify, runtime, options);
}
