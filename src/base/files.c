#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_POLL_MICROSECONDS = 10000 };

const char *environment_value(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *files_home(arena *memory) {
    const char *home = environment_value("HOME");
    if (home)
        return home;
    struct passwd account, *found;
    size_t size = 4096;
    getpwuid_r(getuid(), &account, arena_new(memory, char, size), size, &found);
    return found ? found->pw_dir : "";
}

static const char *xdg_folder(arena *memory, const char *variable, const char *usual) {
    const char *folder = environment_value(variable);
    return folder && folder[0] == '/' ? folder
                                      : arena_format(memory, "%s/%s", files_home(memory), usual);
}

const char *files_user_cache(arena *memory) {
    return xdg_folder(memory, "XDG_CACHE_HOME", ".cache");
}

const char *files_own_config(arena *memory) {
    const char *home = environment_value("SAYSO_HOME");
    return home
               ? home
               : arena_format(memory, "%s/sayso", xdg_folder(memory, "XDG_CONFIG_HOME", ".config"));
}

const char *files_own_cache(arena *memory) {
    const char *home = environment_value("SAYSO_HOME");
    return home ? arena_format(memory, "%s/cache", home)
                : arena_format(memory, "%s/sayso", files_user_cache(memory));
}

const char *files_own_state(arena *memory) {
    const char *home = environment_value("SAYSO_HOME");
    return home ? arena_format(memory, "%s/state", home)
                : arena_format(memory, "%s/sayso",
                               xdg_folder(memory, "XDG_STATE_HOME", ".local/state"));
}

int files_error(const char *action, const char *path) {
    bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return error_unavailable(
        REASON_TRANSPORT, "Cannot %s %s: %s. %s", action, path, strerror(errno),
        full ? "Free some disk space, and try again." : "Check that path and its permissions.");
}

int files_make_parents(const char *path) {
    arena memory = {0};
    char *folder = arena_format(&memory, "%s", path);
    int status = SAYSO_OK;
    for (char *slash = folder; status == SAYSO_OK && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            status = files_error("create", folder);
        *slash = '/';
    }
    arena_free(&memory);
    return status;
}

int files_lock(int *descriptor, const char *path, const stop_signal *stop) {
    TRY(files_make_parents(path));
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return files_error("create", path);
    while (flock(file, LOCK_EX | LOCK_NB) != 0) {
        int status = errno == EWOULDBLOCK ? stop_check(stop) : files_error("lock", path);
        if (status != SAYSO_OK) {
            close(file);
            return status;
        }
        usleep(LOCK_POLL_MICROSECONDS);
    }
    *descriptor = file;
    return SAYSO_OK;
}

int files_write(int descriptor, const char *path, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return files_error("write", path);
    }
    return SAYSO_OK;
}

int files_publish(int descriptor, const char *draft, const char *path) {
    if (fsync(descriptor) != 0)
        return files_error("write", draft);
    return rename(draft, path) == 0 ? SAYSO_OK : files_error("create", path);
}
