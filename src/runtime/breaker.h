/* The circuit breaker: after failures a provider is left alone for a while, then tried once. */
#ifndef SAYSO_RUNTIME_BREAKER_H
#define SAYSO_RUNTIME_BREAKER_H

#include "base/error.h"

/* Zeroed, it is closed. */
typedef struct {
    size_t failures;      /* since the last success */
    double open_until_ms; /* 0 when closed; once it has passed, one trial call may go */
    const void *trial;    /* the call that is trying, or NULL */
} breaker;

/* SAYSO_UNAVAILABLE (circuit-open) unless a call may go now. */
int breaker_check(const breaker *self, const char *provider_id, double now_ms);

/* Brackets a call that passed the check. `call` is any address that stands for it. */
void breaker_enter(breaker *self, const void *call);
void breaker_leave(breaker *self, const void *call);

/* Learns from how a call ended. `cause` is read only for SAYSO_UNAVAILABLE. */
void breaker_record(breaker *self, int status, const failure *cause, double now_ms);

#endif
