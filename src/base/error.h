/* The calling thread's latest failure. Each setter returns the status to pass up. */
#ifndef SAYSO_BASE_ERROR_H
#define SAYSO_BASE_ERROR_H

#include "sayso.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Returns early on failure, in functions that have nothing to clean up. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        int tried = (call);                                                                        \
        if (tried != SAYSO_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

typedef enum {
    REASON_TRANSPORT,
    REASON_UNSUPPORTED_INPUT,
    REASON_INVALID_RESPONSE,
    REASON_DEADLINE,
    REASON_NOT_CONFIGURED,
    REASON_CREDENTIALS_UNAVAILABLE,
    REASON_AUTHENTICATION,
    REASON_RATE_LIMITED,
    REASON_DISABLED,
    REASON_RETIRING,
    REASON_OVERLOADED,
    REASON_CIRCUIT_OPEN,
    REASON_COUNT,
} unavailable_reason;

typedef struct {
    unavailable_reason reason; /* meaningful with SAYSO_UNAVAILABLE */
    char message[1024];        /* valid UTF-8: the cause, then the remedy */
    char pull[256];            /* a model reference whose pull would cure this, or "" */
    double retry_after_ms;     /* how long the provider asked to be left alone, or 0 */
} failure;

/* Such as "rate-limited". */
const char *reason_name(unavailable_reason reason);

/* The arguments may quote the previous message. */
PRINTF_LIKE(2) void failure_set(unavailable_reason reason, const char *format, ...);
failure *failure_latest(void);

/* Macros, so that the analyser sees that the status is never SAYSO_OK. */
#define error_failed(...) (failure_set(REASON_TRANSPORT, __VA_ARGS__), SAYSO_FAILED)
#define error_invalid(...) (failure_set(REASON_TRANSPORT, __VA_ARGS__), SAYSO_INVALID)
#define error_cancelled()                                                                          \
    (failure_set(REASON_TRANSPORT, "The call was cancelled."), SAYSO_CANCELLED)
#define error_unavailable(reason, ...) (failure_set(reason, __VA_ARGS__), SAYSO_UNAVAILABLE)

#endif
