#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "terminal.h"

void report_message(const char *format, ...) {
    char *message;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&message, format, values);
    va_end(values);
    if (length < 0)
        return;
    fputs("sayso: ", stderr);
    terminal_put(stderr, message);
    fputc('\n', stderr);
    free(message);
}

void report_unavailable(const char *reason, const char *guidance) {
    report_message("unavailable (%s): %s", reason, guidance);
}

int report_status(int status) {
    if (status == SAYSO_UNAVAILABLE)
        report_unavailable(sayso_last_reason(), sayso_last_error());
    else if (status != SAYSO_OK)
        report_message("%s", sayso_last_error());
    return status;
}

void report_json(const char *json) {
    if (isatty(STDOUT_FILENO))
        terminal_put(stdout, json);
    else
        fputs(json, stdout);
    putchar('\n');
}

void report_value(json_t *value) {
    char *json = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    if (!json)
        abort(); /* only for want of memory, which the library treats alike */
    report_json(json);
    free(json);
    json_decref(value);
}

int report_flush(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return SAYSO_OK;
    /* A reader that has had enough, such as `head`, needs no message. */
    if (errno != EPIPE)
        report_message("Cannot write the output: %s.", strerror(errno));
    clearerr(stdout); /* so that it is said once */
    return SAYSO_FAILED;
}
