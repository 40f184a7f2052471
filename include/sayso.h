#ifndef SAYSO_H
#define SAYSO_H

#include <stddef.h>
#include <stdint.h>

#define SAYSO_API __attribute__((visibility("default")))

/* What every fallible call returns. Anything but SAYSO_OK leaves a message in sayso_last_error. */
enum {
    SAYSO_OK = 0,
    SAYSO_FAILED = 1,      /* an internal or system failure */
    SAYSO_INVALID = 2,     /* the arguments or the request break the contract */
    SAYSO_UNAVAILABLE = 3, /* no answer could be had; this never means "no" */
    SAYSO_CANCELLED = 4,
};

/* The most JSON text in one request, white space and escapes included. */
#define SAYSO_MAX_REQUEST_BYTES ((size_t)16 * 1024 * 1024)

typedef enum { SAYSO_PRECISION_FAST, SAYSO_PRECISION_EXACT } sayso_precision;

/* Told how a download is going; `done == total` comes last. */
typedef void sayso_progress(void *context, const char *file, uint64_t done, uint64_t total);

/* The calling thread's latest failure. Valid until that thread's next call. */
SAYSO_API const char *sayso_last_error(void);

#endif
