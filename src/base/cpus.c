#include "base/cpus.h"

#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"

/* Up to two numbers; "max" and a missing file give none. */
static int read_numbers(const char *path, long *first, long *second) {
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    int count = fscanf(file, "%ld %ld", first, second);
    fclose(file);
    return count;
}

static size_t group_quota(arena *memory, const char *folder) {
    long quota, period, unused;
    bool limited =
        read_numbers(arena_format(memory, "%s/cpu.max", folder), &quota, &period) == 2 ||
        (read_numbers(arena_format(memory, "%s/cpu.cfs_quota_us", folder), &quota, &unused) == 1 &&
         read_numbers(arena_format(memory, "%s/cpu.cfs_period_us", folder), &period, &unused) == 1);
    if (!limited || quota <= 0 || period <= 0)
        return SIZE_MAX;
    return (size_t)((quota + period - 1) / period);
}

size_t cpus_quota(const char *membership, const char *root) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return SIZE_MAX;
    arena memory = {0};
    size_t tightest = SIZE_MAX;
    /* Each line is "id:controllers:/path". Version 2 names no controllers, and version 1 is
     * mounted under a folder named after them. */
    for (char line[4096]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *path = strsep(&rest, "\n");
        for (char *slash = path ? path + strlen(path) : NULL; slash; slash = strrchr(path, '/')) {
            *slash = '\0';
            const char *folder = arena_format(&memory, "%s/%s%s", root, controllers, path);
            bool governs_cpu = !*controllers || strstr(controllers, "cpu");
            size_t quota = governs_cpu ? group_quota(&memory, folder) : SIZE_MAX;
            tightest = quota < tightest ? quota : tightest;
        }
    }
    fclose(file);
    arena_free(&memory);
    return tightest;
}

size_t cpus_usable(void) {
    size_t count = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = (size_t)CPU_COUNT(&allowed);
#endif
    size_t quota = cpus_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return quota < count ? quota : count;
}
