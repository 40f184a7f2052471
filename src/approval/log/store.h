/* The SQLite database that holds the log, and what is remembered of sessions. */
#ifndef SAYSO_APPROVAL_LOG_STORE_H
#define SAYSO_APPROVAL_LOG_STORE_H

#include <jansson.h>
#include <pthread.h>

#include "base/arena.h"

/* It opens on first use. Any number of threads and processes may share one. */
typedef struct {
    const char *path; /* NULL keeps it in memory */
    pthread_mutex_t mutex;
    struct sqlite3 *database;
} store;

#define STORE_AT(file)                                                                             \
    { .path = (file), .mutex = PTHREAD_MUTEX_INITIALIZER }

/* Of the user's log. */
const char *store_path(arena *memory);

/* Runs statements, in each of which ?N is the Nth of `values`. It takes `values`, and appends each
 * row to `rows`, which may be NULL, as an object without its NULL columns. */
int store_run(json_t *rows, store *self, const char *statements, json_t *values);

void store_close(store *self);

#endif
