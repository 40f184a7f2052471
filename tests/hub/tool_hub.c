/* tool_hub path|has|verify|fetch REPOSITORY REVISION NAME SIZE SHA256 [LIMIT_MS]
 * Prints progress as "DONE TOTAL" lines, and exits with the call's status. SIGINT cancels. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hub/hub.h"

static atomic_bool cancelled;

static void cancel(int number) {
    (void)number;
    cancelled = true;
}

static void print_progress(void *stream, const char *file, uint64_t done, uint64_t total) {
    (void)file;
    fprintf(stream, "%" PRIu64 " %" PRIu64 "\n", done, total);
    fflush(stream);
}

int main(int count, char **arguments) {
    if (count < 7)
        return SAYSO_INVALID;
    signal(SIGINT, cancel);
    const char *command = arguments[1];
    hub_snapshot snapshot = {arguments[2], arguments[3]};
    hub_file file = {arguments[4], strtoull(arguments[5], NULL, 10), arguments[6]};
    stop_signal stop = {.cancelled = &cancelled,
                        .deadline_ms = count > 7 ? monotonic_ms() + strtod(arguments[7], NULL) : 0};
    hub_watch watch = {&stop, print_progress, stdout};

    if (strcmp(command, "has") == 0)
        return !hub_has(&snapshot, &file);
    if (strcmp(command, "path") == 0) {
        arena memory = {0};
        puts(hub_path(&memory, &snapshot, &file));
        arena_free(&memory);
        return SAYSO_OK;
    }
    int status = (strcmp(command, "fetch") == 0 ? hub_fetch : hub_verify)(&snapshot, &file, &watch);
    if (status != SAYSO_OK)
        fprintf(stderr, "%s\n", sayso_last_error());
    return status;
}
