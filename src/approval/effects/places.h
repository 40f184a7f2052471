/* Where a path leads, and what kind of place that is. */
#ifndef SAYSO_APPROVAL_EFFECTS_PLACES_H
#define SAYSO_APPROVAL_EFFECTS_PLACES_H

#include <sys/stat.h>

#include "approval/effects/review.h"

typedef struct {
    const char *named;  /* absolute, with . and .. taken out of the text */
    const char *real;   /* with symbolic links resolved, as far as the path exists */
    struct stat status; /* zero when there is nothing there */
    bool inside;        /* the workspace, or in it */
} place;

typedef enum {
    PLACE_SECRET,
    PLACE_NOT_SECRET,
    PLACE_SETTINGS,
    PLACE_STARTUP,
    PLACE_DELICATE,
    PLACE_PRIVATE,
    PLACE_PUBLIC,
    PLACE_GENERATED,
    PLACE_VITAL,
    PLACE_DISK,
    PLACE_STREAM,
    PLACE_KINDS,
} place_kind;

extern const char *const PLACE_PATTERNS[PLACE_KINDS];

/* False, with a doubt noted, when the path cannot be followed. */
bool place_find(place *out, const scope *s, const char *path, bool through_last_link);
bool place_exists(const scope *s, const char *path);
/* In the scope's folder, or in any folder above it. */
bool place_exists_above(const scope *s, const char *name);

/* `path` from `folder`, with . and .. taken out of the text. */
const char *path_join(const review *r, const char *folder, const char *path);
const char *path_name(const char *path);
/* Whether `path` is `folder` or below it. No path is within NULL. */
bool path_within(const char *path, const char *folder);

bool path_is(review *r, const char *path, place_kind kind);
/* By its name or by where it leads. */
bool place_is(review *r, const place *p, place_kind kind);

/* The root, the home folder or one above it, or one of the system's own. */
bool path_is_vital(review *r, const char *path);

bool path_is_secret(review *r, const char *path);
bool place_is_secret(review *r, const place *p);
/* A quick first look for walks, at the path's end alone. */
bool path_end_may_be_secret(review *r, const char *path, bool folder);

#endif
