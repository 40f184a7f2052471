#include "runtime/options.h"

#include <string.h>

enum { MAX_OPTIONS_BYTES = 4096 };

int options_read(void *out, size_t size, const void *given) {
    memset(out, 0, size);
    if (!given)
        return SAYSO_OK;
    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size > MAX_OPTIONS_BYTES)
        return error_invalid("options.size is %zu. Set it to the struct's sizeof.", given_size);
    for (size_t at = size; at < given_size; at++)
        if (((const char *)given)[at])
            return error_invalid("The options set a field that sayso %s does not know. Upgrade "
                                 "the library.",
                                 sayso_version());
    memcpy(out, given, given_size < size ? given_size : size);
    return SAYSO_OK;
}
