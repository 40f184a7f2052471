/* JSON on standard output, and messages on standard error. Statuses are the library's. */
#ifndef SAYSO_CLI_REPORT_H
#define SAYSO_CLI_REPORT_H

#include <jansson.h>

#include "sayso.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        int tried = (call);                                                                        \
        if (tried != SAYSO_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

/* One line on standard error, safe for a terminal. */
__attribute__((format(printf, 1, 2))) void report_message(const char *format, ...);

/* A macro, so that the analyser sees the status. */
#define fail(status, ...) (report_message(__VA_ARGS__), (status))

void report_unavailable(const char *reason, const char *guidance);

/* Passes on a library call's status, after showing its message if it failed. */
int report_status(int status);

/* One line of JSON on standard output. report_value takes `value`. */
void report_json(const char *json);
void report_value(json_t *value);

/* SAYSO_FAILED if anything written to standard output was lost. */
int report_flush(void);

#endif
