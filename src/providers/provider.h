/* What the runtime needs from a source of answers. Every call may come from any thread. */
#ifndef SAYSO_PROVIDERS_PROVIDER_H
#define SAYSO_PROVIDERS_PROVIDER_H

#include "base/stop.h"
#include "contract/batch.h"
#include "contract/completion.h"

/* As a failure's `retry_after_ms`: the server is up, and no pause would mend this call. */
enum { NO_PAUSE_HELPS = -1 };

typedef struct {
    const char *model; /* the reference without its provider */
    const stop_signal *stop;
    arena *memory;            /* freed when the call ends */
    sayso_progress *progress; /* for `pull` and `verify`; may be NULL */
    void *progress_context;
    const char *agent; /* may be NULL */
    double timeout_ms; /* the budget that `stop` enforces */
} provider_call;

typedef struct provider provider;
struct provider {
    /* Sets `*result` to a new {model, answers, usage}. It never downloads, and it checks
     * `stop` just before evidence leaves the process. */
    int (*evaluate)(json_t **result, provider *self, const batch *request,
                    const provider_call *call);
    /* A new array of {id, name, capabilities}, with {ready, downloadBytes} if it has files. */
    json_t *(*list_models)(provider *self);

    /* The rest may be NULL. */

    /* Downloads what the model lacks, replaces what is damaged, and loads it. */
    int (*pull)(provider *self, const provider_call *call);
    /* Checks every byte of the model's files against their pinned hashes. */
    int (*verify)(provider *self, const provider_call *call);
    void (*free)(provider *self);
    /* SAYSO_UNAVAILABLE if its credentials or settings rule the model out. It does no I/O. */
    int (*check_ready)(provider *self, const char *model);
    /* Whether the model writes text, so that `complete` may be called. */
    bool (*can_complete)(provider *self, const char *model);
    /* One try, which checks the credentials itself. The reply lives in the call's memory. */
    int (*complete)(completion *out, provider *self, const completion_request *request,
                    const provider_call *call);
};

#endif
