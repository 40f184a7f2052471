/* What a git repository holds, read from its files. */
#ifndef SAYSO_APPROVAL_EFFECTS_GIT_H
#define SAYSO_APPROVAL_EFFECTS_GIT_H

#include "approval/effects/review.h"

typedef struct repository repository;

/* The repository around a resolved folder, or NULL. */
repository *git_find(review *r, const char *folder);
/* Its work tree, or NULL when it has none. */
const char *git_root(const repository *repo);

/* Whether the index holds the file's present content. A NULL repository holds nothing. */
bool git_can_restore(review *r, repository *repo, const char *path);

/* A tracked secret file at or below `path`, or NULL. With `changed`, one that has been changed. */
const char *git_tracked_secret(review *r, repository *repo, const char *path, bool changed);

bool git_has_hooks(review *r, const repository *repo);
/* Whether its own configuration could make git run a program. */
bool git_runs_programs(review *r, const repository *repo);
/* Whether a configuration file of git's has a password or a token, as an address may. */
bool git_file_has_credentials(review *r, const char *path);
/* The same of the repository's and the user's files. `repo` may be NULL. */
bool git_has_credentials(review *r, const repository *repo);

/* The content of a regular file, followed by a NUL. Empty when there is none; a doubt is noted
 * when there is one that cannot be read. */
text file_content(review *r, const char *path);

#endif
