/* A cache file of records that are used in place, once mapped. They are read in the order in which
 * they were written. */
#ifndef SAYSO_HUB_PACK_H
#define SAYSO_HUB_PACK_H

#include "base/stop.h"
#include "base/text.h"

typedef struct pack_writer pack_writer;
typedef int pack_builder(pack_writer *writer, void *context);

typedef struct {
    const char *path;
    const char *recipe; /* names everything that the records depend on */
    pack_builder *build;
    void *context;
} pack_source;

typedef struct {
    text mapped;
    size_t position;
} pack;

/* Maps the file, after building it if it is missing, damaged or from another recipe. Of several
 * processes, one builds and the others wait. */
int pack_open(pack *out, const pack_source *source, const stop_signal *stop);
void pack_close(pack *opened);

/* The next record, aligned to 64 bytes. */
text pack_next(pack *opened);

int pack_append(pack_writer *writer, const void *bytes, size_t size);

#endif
