/* The hashes that pin a file and name its blob. `path` is for messages. */
#ifndef SAYSO_HUB_DIGEST_H
#define SAYSO_HUB_DIGEST_H

#include "hub/hub.h"

enum { GIT_ID_DIGITS = 40, SHA256_DIGITS = 64 };

typedef struct {
    char hex[SHA256_DIGITS + 1];
} digest;

/* Whether the open file has the pinned size and SHA-256. */
int digest_matches(bool *matches, int descriptor, const char *path, const hub_file *file,
                   const stop_signal *stop);

/* The name that git gives to the open file's contents. */
int digest_git_id(digest *id, int descriptor, const char *path, uint64_t size,
                  const stop_signal *stop);

#endif
