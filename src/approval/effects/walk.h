/* Visits the files that a recursive program would reach. */
#ifndef SAYSO_APPROVAL_EFFECTS_WALK_H
#define SAYSO_APPROVAL_EFFECTS_WALK_H

#include "approval/effects/review.h"

typedef struct {
    const char *path; /* lasts only for the visit */
    bool is_link, is_folder, is_secret;
} walk_entry;

/* Returns whether to go on. */
typedef bool walk_visitor(const scope *s, const walk_entry *entry, void *context);

/* Obeys the scope's traits and wildcards, and follows no link. It notes a doubt if it cannot see
 * everything. The order is that of the names. */
void walk(const scope *s, const char *folder, walk_visitor *visit, void *context);

typedef struct {
    const char *name;
    bool is_link, is_folder;
} folder_entry;

typedef struct {
    folder_entry *items;
    size_t count, capacity;
} folder_entries;

/* Sorted, without . and .., and paid for from the disk budget. */
folder_entries folder_list(review *r, const char *folder);

#endif
