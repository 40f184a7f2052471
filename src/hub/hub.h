/* Pinned files in the Hugging Face cache. Failures are SAYSO_UNAVAILABLE, or a stop. */
#ifndef SAYSO_HUB_HUB_H
#define SAYSO_HUB_HUB_H

#include "base/arena.h"
#include "base/stop.h"

typedef struct {
    const char *repository, *revision;
} hub_snapshot;

typedef struct {
    const char *name;
    uint64_t size;
    const char *sha256;
} hub_file;

typedef struct {
    const stop_signal *stop;
    sayso_progress *progress; /* may be NULL; hears of downloads only */
    void *progress_context;
} hub_watch;

/* Where the file is, or would be. */
const char *hub_path(arena *memory, const hub_snapshot *snapshot, const hub_file *file);

/* Whether the file is there with its pinned size. Reads none of it. */
bool hub_has(const hub_snapshot *snapshot, const hub_file *file);

/* Checks the file's size and SHA-256. */
int hub_verify(const hub_snapshot *snapshot, const hub_file *file, const hub_watch *watch);

/* Downloads the file unless a sound copy is there. Here and above, `watch` may be NULL. */
int hub_fetch(const hub_snapshot *snapshot, const hub_file *file, const hub_watch *watch);

#endif
