/* A configuration's files, read into one JSON5 document. */
#ifndef SAYSO_CONFIG_SOURCE_H
#define SAYSO_CONFIG_SOURCE_H

#include "config/json5.h"

typedef struct {
    const char *path; /* absolute, so that a reload finds it again; NULL for none */
    bool is_optional; /* nobody named it, so it need not exist */
} config_source;

/* `named` is a path, "" for none, or NULL for $SAYSO_CONFIG and then the user's config.json5. */
config_source source_locate(arena *memory, const char *named);

typedef struct {
    const char **items;
    size_t count, capacity;
} path_list;

/* Puts the files that `$include` names in its place. `*out` is NULL if there is no file.
 * `*paths` gets every file that the configuration is made of, or would be. */
int source_read(const json5 **out, path_list *paths, arena *memory, config_source source);

#endif
