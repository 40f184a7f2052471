/* One call on a runtime: its checked options, and the provider that it goes to. */
#ifndef SAYSO_RUNTIME_CALL_H
#define SAYSO_RUNTIME_CALL_H

#include "runtime/options.h"
#include "runtime/runtime.h"

typedef struct {
    arena memory;
    const sayso_runtime *runtime;
    sayso_call_options options; /* with the defaults filled in */
    model_reference reference;
    stop_signal stop; /* with no deadline yet */
    provider_call details;
} runtime_call;

/* Fails on bad options, then on a cancellation. Whatever it returns, call_end must follow. */
int call_begin(runtime_call *call, const sayso_runtime *runtime, const sayso_call_options *options);
void call_end(runtime_call *call);

#endif
