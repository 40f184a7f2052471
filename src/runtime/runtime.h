/* What calls share: the settings in effect, and each provider with its health. */
#ifndef SAYSO_RUNTIME_RUNTIME_H
#define SAYSO_RUNTIME_RUNTIME_H

#include <sys/queue.h>

#include "config/settings.h"
#include "providers/provider.h"
#include "runtime/breaker.h"

typedef struct {
    char digits[sizeof "01234567-89ab-cdef-0123-456789abcdef"];
} uuid;

typedef struct {
    size_t active, successes, reasons[REASON_COUNT];
    double latency_ms, input_tokens, output_tokens;
    double recent_success_ms; /* since 1970; 0 for never */
} provider_counts;

/* A provider's place in the runtime. It outlasts reloads, so that calls in flight stay counted. */
typedef struct provider_slot {
    STAILQ_ENTRY(provider_slot) link;
    const char *id;
    provider *source; /* a server's belongs to the current settings, and is NULL if they lack it */
    bool is_server;
    bool has_breaker;
    uuid generation; /* changes with its settings, which also resets the breaker */
    breaker health;
    provider_counts counts;
} provider_slot;

/* Settings stay until a reload has replaced them and their last user has let go. */
typedef struct {
    settings values;
    atomic_size_t users;
} shared_settings;

struct sayso_runtime {
    config_source source;
    const char *model; /* in place of the configured default, or NULL */
    clock_function *clock;
    sayso_log *log;
    void *log_context;
    http_pool *connections;
    pthread_mutex_t reloading; /* keeps reloads in order, without holding calls up */

    pthread_mutex_t mutex; /* guards the rest, and is never held across a callback or I/O */
    arena memory;          /* holds the runtime itself */
    shared_settings *current;
    STAILQ_HEAD(, provider_slot) slots;
    LIST_HEAD(, runtime_call) calls; /* those that a reload may retire */
    double next_warning_ms;
};

/* Takes `local`, even when it fails. */
int runtime_new(sayso_runtime **out, const sayso_runtime_options *options, provider *local,
                clock_function *clock);

static inline int runtime_check(const sayso_runtime *runtime) {
    return runtime ? SAYSO_OK
                   : error_invalid("The runtime is NULL. Make one with sayso_runtime_new.");
}

/* These two need the mutex. The slot is NULL if no provider ever had that id. */
provider_slot *runtime_find_slot(const sayso_runtime *runtime, const char *id);
shared_settings *runtime_hold_settings(sayso_runtime *runtime);

/* Takes NULL. */
void runtime_release_settings(shared_settings *held);

#endif
