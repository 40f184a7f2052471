/* When work must end early. A NULL signal never stops anything. */
#ifndef SAYSO_BASE_STOP_H
#define SAYSO_BASE_STOP_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef double clock_function(void);

typedef struct {
    const atomic_bool *cancelled; /* may be NULL */
    double deadline_ms;           /* on `clock`; 0 for none */
    const atomic_bool *retired;   /* set when the call's settings are replaced; may be NULL */
    clock_function *clock;        /* NULL for monotonic_ms */
} stop_signal;

double monotonic_ms(void);

/* Cheap, and safe on any thread. Once true it stays true. */
bool stop_due(const stop_signal *stop);

/* SAYSO_OK, SAYSO_CANCELLED, or SAYSO_UNAVAILABLE for the deadline or a retirement. */
int stop_check(const stop_signal *stop);

/* Waits a moment for `changed`, and then checks `stop`. Call it in a loop, holding `mutex`. */
int stop_wait(const stop_signal *stop, pthread_cond_t *changed, pthread_mutex_t *mutex);

#endif
