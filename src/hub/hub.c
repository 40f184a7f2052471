/* The cache's layout, which is huggingface_hub's:
 *
 *   models--OWNER--NAME/blobs/ID                  ID is a large file's SHA-256, else its git id
 *   models--OWNER--NAME/snapshots/REVISION/FILE   a relative link to the blob
 *   .locks/models--OWNER--NAME/ID.lock
 */
#include "hub/hub.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "hub/digest.h"
#include "hub/download.h"

#define HEX_DIGITS "0123456789abcdef"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"

typedef enum { COPY_MISSING, COPY_DAMAGED, COPY_SOUND } copy_state;

typedef struct {
    arena *memory;
    const hub_snapshot *snapshot;
    const hub_file *file;
    const hub_watch *watch;
    const char *path;
} entry;

static const hub_watch unwatched;

static const char *cache_root(arena *memory) {
    static const struct {
        const char *variable, *below;
    } settings[] = {{"HF_HUB_CACHE", ""}, {"HUGGINGFACE_HUB_CACHE", ""}, {"HF_HOME", "/hub"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *folder = environment_value(settings[i].variable);
        if (!folder)
            continue;
        const char *home = environment_value("HOME");
        if (home && folder[0] == '~' && strcspn(folder, "/") == 1)
            folder = arena_format(memory, "%s%s", home, folder + 1);
        return arena_format(memory, "%s%s", folder, settings[i].below);
    }
    return arena_format(memory, "%s/huggingface/hub", files_user_cache(memory));
}

/* `area` is "" for the files, and ".locks/" for their locks. */
static const char *repository_folder(arena *memory, const char *area,
                                     const hub_snapshot *snapshot) {
    text_builder name = {.memory = memory};
    for (const char *next = snapshot->repository; *next; next++)
        text_append(&name, *next == '/' ? text_of("--") : (text){next, 1});
    return arena_format(memory, "%s/%smodels--%s", cache_root(memory), area,
                        text_built(&name).bytes);
}

const char *hub_path(arena *memory, const hub_snapshot *snapshot, const hub_file *file) {
    return arena_format(memory, "%s/snapshots/%s/%s", repository_folder(memory, "", snapshot),
                        snapshot->revision, file->name);
}

static const char *blob_path(const entry *item, const char *id) {
    return arena_format(item->memory, "%s/blobs/%s",
                        repository_folder(item->memory, "", item->snapshot), id);
}

static int lock_blob(int *lock, const entry *item, const char *id) {
    const char *folder = repository_folder(item->memory, ".locks/", item->snapshot);
    return files_lock(lock, arena_format(item->memory, "%s/%s.lock", folder, id),
                      item->watch->stop);
}

static bool is_made_of(const char *string, const char *characters) {
    return string[strspn(string, characters)] == '\0';
}

static bool is_hash(const char *string, size_t digits) {
    return strlen(string) == digits && is_made_of(string, HEX_DIGITS);
}

/* Such a name means the same in a path and in a URL, and stays below where it is put. */
static bool is_plain_name(arena *memory, const char *name) {
    const char *enclosed = arena_format(memory, "/%s/", name);
    return is_made_of(name, NAME_CHARACTERS) && !strstr(enclosed, "//") &&
           !strstr(enclosed, "/./") && !strstr(enclosed, "/../");
}

static int check_pin(const entry *item) {
    if (is_plain_name(item->memory, item->snapshot->repository) &&
        is_plain_name(item->memory, item->file->name) &&
        is_hash(item->snapshot->revision, GIT_ID_DIGITS) &&
        is_hash(item->file->sha256, SHA256_DIGITS))
        return SAYSO_OK;
    return error_unavailable(REASON_NOT_CONFIGURED,
                             "A model file is not pinned properly. Give it a full commit hash and "
                             "SHA-256 in lower case, and relative names of letters, digits, "
                             "'.', '_' and '-'.");
}

static int inspect(copy_state *state, const entry *item, const char *path) {
    *state = COPY_MISSING;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT || errno == ELOOP ? SAYSO_OK : files_error("read", path);
    bool sound;
    int status = digest_matches(&sound, descriptor, path, item->file, item->watch->stop);
    *state = sound ? COPY_SOUND : COPY_DAMAGED;
    close(descriptor);
    return status;
}

/* Whatever else is at `path` goes at once, so that hub_has denies it even if the download fails. */
static int keep_if_sound(bool *kept, const entry *item, const char *path) {
    copy_state state;
    TRY(inspect(&state, item, path));
    *kept = state == COPY_SOUND;
    return *kept || unlink(path) == 0 || errno == ENOENT ? SAYSO_OK : files_error("remove", path);
}

static int link_snapshot(const entry *item, const char *id) {
    const char *target = arena_format(item->memory, "../../blobs/%s", id);
    for (const char *next = item->file->name; *next; next++)
        if (*next == '/')
            target = arena_format(item->memory, "../%s", target);
    TRY(files_make_parents(item->path));
    if (symlink(target, item->path) == 0)
        return SAYSO_OK;
    /* huggingface_hub may have got there first with a small file, whose lock we take late. */
    int status = files_error("create", item->path);
    copy_state state;
    TRY(inspect(&state, item, item->path));
    return state == COPY_SOUND ? SAYSO_OK : status;
}

static int publish(const entry *item, int draft, const char *draft_path, const char *id) {
    TRY(files_publish(draft, draft_path, blob_path(item, id)));
    return link_snapshot(item, id);
}

static int complete_draft(const entry *item, int draft, const char *draft_path) {
    bool in_git = false;
    TRY(download_file(&in_git, draft, draft_path, item->snapshot, item->file, item->watch));
    if (!in_git)
        return publish(item, draft, draft_path, item->file->sha256);
    /* Worked out here, so that a server cannot make one file's bytes replace another's blob. */
    digest id;
    TRY(digest_git_id(&id, draft, draft_path, item->file->size, item->watch->stop));
    int lock;
    TRY(lock_blob(&lock, item, id.hex));
    int status = publish(item, draft, draft_path, id.hex);
    close(lock);
    return status;
}

static int download(const entry *item) {
    const hub_file *file = item->file;
    const char *draft_path =
        arena_format(item->memory, "%s.incomplete", blob_path(item, file->sha256));
    TRY(files_make_parents(draft_path));
    TRY(files_make_parents(item->path)); /* huggingface_hub calls blobs without snapshots corrupt */
    int draft = open(draft_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (draft < 0)
        return files_error("create", draft_path);
    int status = complete_draft(item, draft, draft_path);
    if (status != SAYSO_OK && lseek(draft, 0, SEEK_END) == 0)
        unlink(draft_path);
    close(draft);
    if (status == SAYSO_OK && item->watch->progress)
        item->watch->progress(item->watch->progress_context, file->name, file->size, file->size);
    return status;
}

static int fetch_under_lock(const entry *item) {
    bool kept;
    TRY(keep_if_sound(&kept, item, item->path));
    if (kept)
        return SAYSO_OK;
    TRY(keep_if_sound(&kept, item, blob_path(item, item->file->sha256)));
    if (kept)
        return link_snapshot(item, item->file->sha256);
    TRY(download_check_online());
    return download(item);
}

/* A sound copy needs no lock, so a read-only cache serves. */
static int fetch(const entry *item) {
    copy_state state;
    TRY(inspect(&state, item, item->path));
    if (state == COPY_SOUND)
        return SAYSO_OK;
    if (state == COPY_MISSING && access(blob_path(item, item->file->sha256), F_OK) != 0)
        TRY(download_check_online());
    int lock;
    TRY(lock_blob(&lock, item, item->file->sha256));
    int status = fetch_under_lock(item);
    close(lock);
    return status;
}

static int verify(const entry *item) {
    copy_state state;
    TRY(inspect(&state, item, item->path));
    if (state == COPY_SOUND)
        return SAYSO_OK;
    return error_unavailable(
        REASON_NOT_CONFIGURED, "%s %s. Download it with `sayso pull`.", item->path,
        state == COPY_MISSING ? "is missing"
                              : "is damaged: its size or SHA-256 is not the pinned one");
}

static int run(int (*job)(const entry *), const char *verb, const hub_snapshot *snapshot,
               const hub_file *file, const hub_watch *watch) {
    arena memory = {0};
    entry item = {&memory, snapshot, file, watch ? watch : &unwatched,
                  hub_path(&memory, snapshot, file)};
    int status = check_pin(&item);
    if (status == SAYSO_OK && (status = job(&item)) == SAYSO_UNAVAILABLE)
        failure_set(failure_latest()->reason, "Cannot %s %s of %s. %s", verb, file->name,
                    snapshot->repository, failure_latest()->message);
    arena_free(&memory);
    return status;
}

int hub_fetch(const hub_snapshot *snapshot, const hub_file *file, const hub_watch *watch) {
    return run(fetch, "download", snapshot, file, watch);
}

int hub_verify(const hub_snapshot *snapshot, const hub_file *file, const hub_watch *watch) {
    return run(verify, "verify", snapshot, file, watch);
}

bool hub_has(const hub_snapshot *snapshot, const hub_file *file) {
    arena memory = {0};
    struct stat facts;
    bool there = stat(hub_path(&memory, snapshot, file), &facts) == 0 && S_ISREG(facts.st_mode) &&
                 (uint64_t)facts.st_size == file->size;
    arena_free(&memory);
    return there;
}
