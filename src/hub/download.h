/* Brings one pinned file from the hub into a draft, going on from what the draft already holds. */
#ifndef SAYSO_HUB_DOWNLOAD_H
#define SAYSO_HUB_DOWNLOAD_H

#include "hub/hub.h"

/* Fails when the environment forbids downloads. */
int download_check_online(void);

/* On success the file open at `draft` has the pinned size and hash, and `*in_git` says whether the
 * hub keeps it in git itself, not in large-file storage. Progress stops short of the total. */
int download_file(bool *in_git, int draft, const char *draft_path, const hub_snapshot *snapshot,
                  const hub_file *file, const hub_watch *watch);

#endif
