#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

static _Thread_local failure latest;

/* Messages quote paths and cut text, and end up in JSON, which takes only valid UTF-8. */
static void mask_broken_utf8(char *message) {
    while (*message) {
        utf8proc_int32_t character;
        utf8proc_ssize_t width = utf8proc_iterate((utf8proc_uint8_t *)message, -1, &character);
        if (width < 0)
            *message = '?';
        else
            message += width;
    }
}

void failure_set(unavailable_reason reason, const char *format, ...) {
    failure next = {.reason = reason};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    mask_broken_utf8(next.message);
    latest = next;
}

failure *failure_latest(void) {
    return &latest;
}

const char *sayso_last_error(void) {
    return latest.message;
}

const char *reason_name(unavailable_reason reason) {
    static const char *const names[] = {
        [REASON_TRANSPORT] = "transport",
        [REASON_UNSUPPORTED_INPUT] = "unsupported-input",
        [REASON_INVALID_RESPONSE] = "invalid-response",
        [REASON_DEADLINE] = "deadline",
        [REASON_NOT_CONFIGURED] = "not-configured",
        [REASON_CREDENTIALS_UNAVAILABLE] = "credentials-unavailable",
        [REASON_AUTHENTICATION] = "authentication",
        [REASON_RATE_LIMITED] = "rate-limited",
        [REASON_DISABLED] = "disabled",
        [REASON_RETIRING] = "retiring",
        [REASON_OVERLOADED] = "overloaded",
        [REASON_CIRCUIT_OPEN] = "circuit-open",
    };
    return names[reason];
}

const char *sayso_last_reason(void) {
    return reason_name(latest.reason);
}
