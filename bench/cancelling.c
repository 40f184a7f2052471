/* Cancels a request at moments all through its run, and times how soon the call returns.
 * Usage: cancelling REQUEST.json */
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/stop.h"
#include "sayso.h"

enum { MOMENTS = 20 };

typedef struct {
    sayso_cancel *cancel;
    double delay_ms, triggered_ms;
} trigger;

static void *trigger_later(void *argument) {
    trigger *self = argument;
    usleep((useconds_t)(self->delay_ms * 1000));
    self->triggered_ms = monotonic_ms();
    sayso_cancel_trigger(self->cancel);
    return NULL;
}

static void must(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", sayso_last_error());
        exit(1);
    }
}

/* When the call returned. */
static double decide(sayso_runtime *runtime, const char *request, sayso_cancel *cancel,
                     int expected) {
    sayso_outcome *outcome;
    const sayso_call_options options = {.size = sizeof options, .cancel = cancel};
    must(sayso_decide(&outcome, runtime, request, strlen(request), &options) == expected);
    sayso_outcome_free(outcome);
    return monotonic_ms();
}

static void measure(const char *request, sayso_precision precision) {
    sayso_runtime *runtime;
    const sayso_runtime_options options = {.size = sizeof options,
                                           .model = "local/deberta-v3-base-zeroshot-v2.0",
                                           .precision = precision};
    must(sayso_runtime_new(&runtime, &options) == SAYSO_OK &&
         sayso_model_pull(runtime, NULL) == SAYSO_OK);
    double start = decide(runtime, request, NULL, SAYSO_OK), slowest = 0;
    const double warm = decide(runtime, request, NULL, SAYSO_OK) - start;
    for (int moment = 0; moment < MOMENTS; moment++) {
        trigger plan = {.delay_ms = 0.8 * warm * moment / MOMENTS};
        pthread_t thread;
        must(sayso_cancel_new(&plan.cancel) == SAYSO_OK);
        must(pthread_create(&thread, NULL, trigger_later, &plan) == 0);
        const double returned = decide(runtime, request, plan.cancel, SAYSO_CANCELLED);
        pthread_join(thread, NULL);
        sayso_cancel_free(plan.cancel);
        slowest = returned - plan.triggered_ms > slowest ? returned - plan.triggered_ms : slowest;
    }
    start = monotonic_ms();
    printf("%s: the slowest of %d cancellations took %.1f ms. The request took %.0f ms before "
           "them, and %.0f ms after.\n",
           precision == SAYSO_PRECISION_FAST ? "fast" : "exact", MOMENTS, slowest, warm,
           decide(runtime, request, NULL, SAYSO_OK) - start);
    sayso_runtime_free(runtime);
}

int main(int count, char **arguments) {
    json_t *document = count == 2 ? json_load_file(arguments[1], 0, NULL) : NULL;
    char *request = json_dumps(document, 0);
    json_decref(document);
    if (!request) {
        fputs("Usage: cancelling REQUEST.json\n", stderr);
        return 2;
    }
    measure(request, SAYSO_PRECISION_FAST);
    measure(request, SAYSO_PRECISION_EXACT);
    free(request);
    return 0;
}
