/* Allocation that aborts for want of memory, as the library's does. */
#ifndef SAYSO_CLI_MEMORY_H
#define SAYSO_CLI_MEMORY_H

#include <stdlib.h>

static inline void *allocated(void *memory) {
    if (!memory)
        abort();
    return memory;
}

/* Zeroed. The spare item keeps an empty array from being NULL. */
#define new_array(type, count) ((type *)allocated(calloc((count) + 1, sizeof(type))))

#endif
