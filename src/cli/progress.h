/* A progress bar on standard error; where that is no terminal, one line a file. */
#ifndef SAYSO_CLI_PROGRESS_H
#define SAYSO_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one is ready. */
typedef struct {
    bool under_way;
    int drawn_permille;
} progress_bar;

/* A sayso_progress whose context is a progress_bar. */
void progress_update(void *context, const char *file, uint64_t done, uint64_t total);

/* Ends the line of a bar that was cut short. */
void progress_end(progress_bar *bar);

/* A bar that counts cases, on a terminal only, until progress_erase. */
void progress_count(const char *title, size_t done, size_t total);
void progress_erase(void);

#endif
