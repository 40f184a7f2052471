/* A host's settings file, changed one top-level member at a time, so that every other byte stays.
 */
#ifndef SAYSO_APPROVAL_HOOKS_SETTINGS_FILE_H
#define SAYSO_APPROVAL_HOOKS_SETTINGS_FILE_H

#include <sys/types.h>

#include "config/json5.h"

typedef struct {
    arena *memory;
    const char *path; /* with links resolved, so that a link to it stays one */
    int lock;
    mode_t mode;
    text bytes;
    json5 *root;
} settings_file;

/* A missing file reads as {}. Other editors of ours wait until settings_file_close, which must
 * follow whatever this returns. */
int settings_file_open(settings_file *out, arena *memory, const char *path, bool takes_comments);

/* A new value, or NULL if the member is absent. */
int settings_file_get(json_t **out, const settings_file *self, const char *key);

/* NULL removes the member. */
int settings_file_set(settings_file *self, const char *key, const json_t *value);

/* Replaces the file in one step. */
int settings_file_save(const settings_file *self);
void settings_file_close(settings_file *self);

#endif
