#include "runtime/breaker.h"

#include <math.h>
#include <stdbool.h>

#include "providers/provider.h"

enum { FAILURES_TO_OPEN = 3, LEAST_PAUSE_MS = 10000, MOST_PAUSE_MS = 60000 };

/* A deadline or an input is the caller's choice, and a refused key comes back at once under its own
 * name. None of those says that the service needs a rest. */
static const bool counts_as_failure[REASON_COUNT] = {
    [REASON_RATE_LIMITED] = true,
    [REASON_TRANSPORT] = true,
    [REASON_INVALID_RESPONSE] = true,
};

int breaker_check(const breaker *self, const char *provider_id, double now_ms) {
    if (self->open_until_ms <= now_ms && !self->trial)
        return SAYSO_OK;
    double wait_ms = fmax(0, self->open_until_ms - now_ms);
    failure_set(REASON_CIRCUIT_OPEN,
                "Calls to %s are paused, because it kept failing or asked for a pause. Check the "
                "service, and ask again in %.0f s.",
                provider_id, fmax(1, ceil(wait_ms / 1e3)));
    failure_latest()->retry_after_ms = wait_ms;
    return SAYSO_UNAVAILABLE;
}

void breaker_enter(breaker *self, const void *call) {
    if (self->open_until_ms > 0)
        self->trial = call;
}

void breaker_leave(breaker *self, const void *call) {
    if (self->trial == call)
        self->trial = NULL;
}

void breaker_record(breaker *self, int status, const failure *cause, double now_ms) {
    if (status == SAYSO_OK) {
        *self = (breaker){0};
    } else if (status == SAYSO_UNAVAILABLE && counts_as_failure[cause->reason] &&
               cause->retry_after_ms != NO_PAUSE_HELPS) {
        double pause_ms = fmax(LEAST_PAUSE_MS, fmin(cause->retry_after_ms, MOST_PAUSE_MS));
        /* A call that was already in flight must not shorten a pause that the service asked for. */
        if (++self->failures >= FAILURES_TO_OPEN || cause->retry_after_ms > 0)
            self->open_until_ms = fmax(self->open_until_ms, now_ms + pause_ms);
    }
}
