#include "runtime/cancel.h"

#include <stdbool.h>
#include <stdlib.h>

#include "base/error.h"

_Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "a signal handler must be able to cancel");

int sayso_cancel_new(sayso_cancel **out) {
    *out = calloc(1, sizeof **out);
    return *out ? SAYSO_OK : error_failed("Out of memory.");
}

void sayso_cancel_trigger(sayso_cancel *cancel) {
    atomic_store(&cancel->triggered, true);
}

void sayso_cancel_free(sayso_cancel *cancel) {
    free(cancel);
}
