/* A flag that is lock-free, so that a signal handler may set it. */
#ifndef SAYSO_RUNTIME_CANCEL_H
#define SAYSO_RUNTIME_CANCEL_H

#include <stdatomic.h>

struct sayso_cancel {
    atomic_bool triggered;
};

#endif
