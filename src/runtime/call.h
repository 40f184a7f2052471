/* One call on a runtime: its checked options, and the provider that it goes to. */
#ifndef SAYSO_RUNTIME_CALL_H
#define SAYSO_RUNTIME_CALL_H

#include "runtime/runtime.h"

typedef struct runtime_call {
    arena memory;
    sayso_runtime *runtime;
    sayso_call_options options; /* with the defaults filled in */
    stop_signal stop;           /* admission adds the deadline and the retirement */
    provider_call details;

    /* From call_route on; those that it did not get to are zero. */
    shared_settings *held;
    model_reference reference;
    LIST_ENTRY(runtime_call) link; /* in the runtime's list, if it has both of the above */
    atomic_bool retired;
    provider_slot *slot;
    provider *source;

    /* From admission on. */
    bool is_admitted;
    double admitted_ms;
    uuid generation;
} runtime_call;

/* Fails on bad options, then on a cancellation. Whatever it returns, call_end must follow. */
int call_begin(runtime_call *call, sayso_runtime *runtime, const sayso_call_options *options);

/* Selects the model, and finds its provider. Either may be SAYSO_UNAVAILABLE. */
int call_route(runtime_call *call);

/* After call_route: whether the provider is enabled, and has what the model needs. */
int call_check_ready(const runtime_call *call);

void call_end(runtime_call *call);

#endif
