/* How many CPUs this process may keep busy. */
#ifndef SAYSO_BASE_CPUS_H
#define SAYSO_BASE_CPUS_H

#include <stddef.h>

/* The smaller of the affinity mask and the container's quota. */
size_t cpus_usable(void);

/* The tightest quota, in whole CPUs and at least one, on the control groups that the file
 * `membership` lists and on those above them, under the mount `root`. SIZE_MAX if none. */
size_t cpus_quota(const char *membership, const char *root);

#endif
