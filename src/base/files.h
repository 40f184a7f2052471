/* Folders, locks and durable writes. Failures are SAYSO_UNAVAILABLE, and name the path. */
#ifndef SAYSO_BASE_FILES_H
#define SAYSO_BASE_FILES_H

#include "base/arena.h"
#include "base/stop.h"

/* The variable's value, or NULL when it is unset or empty. */
const char *environment_value(const char *name);

const char *files_home(arena *memory);

/* $XDG_CACHE_HOME, or ~/.cache. */
const char *files_user_cache(arena *memory);

/* Where sayso keeps what it can rebuild. */
const char *files_own_cache(arena *memory);

/* Where sayso looks for the user's configuration. */
const char *files_own_config(arena *memory);

/* Where sayso keeps its log. */
const char *files_own_state(arena *memory);

/* Reports errno as "Cannot ACTION PATH", with a remedy. */
int files_error(const char *action, const char *path);

int files_make_parents(const char *path);

/* Waits for the exclusive lock on `path`, which it creates. Close `*descriptor` to release it. */
int files_lock(int *descriptor, const char *path, const stop_signal *stop);

int files_write(int descriptor, const char *path, const void *bytes, size_t size);

/* Flushes the file open at `draft` to the disk, and renames it to `path`. */
int files_publish(int descriptor, const char *draft, const char *path);

#endif
