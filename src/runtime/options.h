/* What callers pass in: options structs of any version. */
#ifndef SAYSO_RUNTIME_OPTIONS_H
#define SAYSO_RUNTIME_OPTIONS_H

#include "base/arena.h"

/* Copies `given`, which may be NULL, older or newer, to the `size` bytes at `out`. */
int options_read(void *out, size_t size, const void *given);

#endif
