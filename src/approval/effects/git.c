#include "approval/effects/git.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <openssl/evp.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "approval/effects/places.h"
#include "approval/effects/wildcards.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { MAX_FILE_BYTES = 32 << 20, BYTES_PER_COST = 256, ENTRIES_PER_COST = 4 };

/* The index, as gitformat-index(5) lays it out for SHA-1. */
enum { HEADER_BYTES = 12, HASH_BYTES = 20 };
enum { AT_CTIME = 0, AT_MTIME = 8, AT_SIZE = 36, AT_HASH = 40, AT_FLAGS = 60, AT_NAME = 62 };
enum { NAME_LENGTH_BITS = 0xFFF, STAGE_BITS = 0x3000, EXTENDED_BIT = 0x4000 };

typedef struct {
    const char *name;
    const unsigned char *fields;
} index_entry;

struct repository {
    const char *root, *folder;
    bool loaded;
    struct timespec written;
    struct {
        index_entry *items;
        size_t count, capacity;
    } index;
};

text file_content(review *r, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        doubt_if(r, errno != ENOENT && errno != ENOTDIR);
        return text_of("");
    }
    bool fits = S_ISREG(status.st_mode) && status.st_size <= MAX_FILE_BYTES;
    int descriptor = fits ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    text content = text_of("");
    if (descriptor >= 0) {
        char *bytes = arena_new(r->memory, char, (size_t)status.st_size + 1);
        fits = read(descriptor, bytes, (size_t)status.st_size) == status.st_size;
        content = fits ? (text){bytes, (size_t)status.st_size} : content;
        close(descriptor);
    }
    doubt_if(r, descriptor < 0 || !fits);
    return content;
}

/* The folder that a file such as .git or commondir names, or else `fallback`. */
static const char *folder_named_in(review *r, const char *file, const char *prefix,
                                   const char *from, const char *fallback) {
    const char *content = file_content(r, file).bytes;
    if (!*content || !starts_with(content, prefix))
        return fallback;
    content += strlen(prefix);
    return path_join(r, from, copy_of(r, (text){content, strcspn(content, "\r\n")}));
}

repository *git_find(review *r, const char *folder) {
    repository found = {0};
    for (const char *at = folder; !found.folder; at = path_join(r, at, "..")) {
        struct stat status;
        const char *own = path_join(r, at, ".git");
        if (stat(own, &status) == 0) {
            found.root = at;
            found.folder =
                S_ISDIR(status.st_mode) ? own : folder_named_in(r, own, "gitdir: ", at, own);
        } else if (stat(path_join(r, at, "HEAD"), &status) == 0 && S_ISREG(status.st_mode)) {
            found.folder = at;
        } else if (strcmp(at, "/") == 0 || !afford(r, &r->disk_budget, 1)) {
            return NULL;
        }
    }
    if (!r->repository || strcmp(r->repository->folder, found.folder) != 0 ||
        !found.root != !r->repository->root ||
        (found.root && strcmp(found.root, r->repository->root) != 0))
        r->repository = memcpy(arena_new(r->memory, repository, 1), &found, sizeof found);
    return r->repository;
}

const char *git_root(const repository *repo) {
    return repo ? repo->root : NULL;
}

static uint32_t big_endian(const unsigned char *bytes, size_t count) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* Version 4 gives a name as the bytes to drop from the name before, then the bytes to add. */
static const char *compressed_name(const review *r, const unsigned char **at, const char *before) {
    size_t dropped = **at & 127, length = strlen(before);
    while (*(*at)++ & 128 && dropped < PATH_MAX)
        dropped = (dropped + 1) << 7 | (**at & 127);
    if (dropped > length || length > PATH_MAX)
        return NULL;
    return arena_format(r->memory, "%.*s%s", (int)(length - dropped), before, (const char *)*at);
}

static bool parse_index(const review *r, repository *repo, text content) {
    const unsigned char *at = (const unsigned char *)content.bytes, *end = at + content.length;
    if (content.length < HEADER_BYTES || memcmp(at, "DIRC", 4) != 0)
        return content.length == 0;
    uint32_t version = big_endian(at + 4, 4), count = big_endian(at + 8, 4);
    const char *name = "";
    for (at += HEADER_BYTES; count > 0; count--) {
        if (version < 2 || version > 4 || end - at < AT_NAME + HASH_BYTES)
            return false;
        const unsigned char *fields = at;
        uint32_t flags = big_endian(fields + AT_FLAGS, 2);
        at += AT_NAME + (flags & EXTENDED_BIT ? 2 : 0);
        name = version == 4 ? compressed_name(r, &at, name) : (const char *)at;
        if (!name || !*name || strlen(name) != (flags & NAME_LENGTH_BITS))
            return false;
        at += strlen((const char *)at) + 1;
        size_t padding = version == 4 ? 0 : -(size_t)(at - fields) % 8;
        if (end - at < (ptrdiff_t)padding)
            return false;
        at += padding;
        arena_push(r->memory, &repo->index, (index_entry){name, fields});
    }
    return end - at < 4 || memcmp(at, "link", 4) != 0; /* a split index lists only some files */
}

static void load_index(review *r, repository *repo) {
    if (repo->loaded)
        return;
    repo->loaded = true;
    const char *path = path_join(r, repo->folder, "index");
    struct stat status;
    if (stat(path, &status) != 0 || !afford(r, &r->disk_budget, FOLDER_COST))
        return;
    repo->written = status.st_mtim;
    if (!parse_index(r, repo, file_content(r, path))) {
        repo->index.count = 0;
        doubt(r);
    }
}

/* The position of the first entry that does not sort before `name`. */
static size_t index_position(const repository *repo, const char *name) {
    size_t low = 0;
    for (size_t high = repo->index.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(repo->index.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const char *name_in(const repository *repo, const char *path) {
    if (!repo || !path_within(path, repo->root))
        return NULL;
    path += strlen(repo->root);
    return path + (*path == '/');
}

static bool same_time(const unsigned char *field, struct timespec time) {
    return big_endian(field, 4) == (uint32_t)time.tv_sec &&
           big_endian(field + 4, 4) == time.tv_nsec;
}

static bool same_hash(review *r, const unsigned char *hash, const char *path, size_t size) {
    if (!afford(r, &r->disk_budget, size / BYTES_PER_COST))
        return false;
    text_builder blob = {.memory = r->memory};
    const char *header = arena_format(r->memory, "blob %zu", size);
    text_append(&blob, (text){header, strlen(header) + 1});
    text_append(&blob, file_content(r, path));
    unsigned char digest[EVP_MAX_MD_SIZE];
    return EVP_Digest(blob.bytes, blob.length, digest, NULL, EVP_sha1(), NULL) &&
           memcmp(digest, hash, HASH_BYTES) == 0;
}

bool git_can_restore(review *r, repository *repo, const char *path) {
    const char *name = name_in(repo, path);
    struct stat status;
    if (!name || lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    load_index(r, repo);
    size_t position = index_position(repo, name);
    if (position == repo->index.count || strcmp(repo->index.items[position].name, name) != 0)
        return false;
    const unsigned char *fields = repo->index.items[position].fields;
    uint32_t size = big_endian(fields + AT_SIZE, 4);
    if (big_endian(fields + AT_FLAGS, 2) & (STAGE_BITS | EXTENDED_BIT) ||
        (size && size != status.st_size))
        return false;
    /* A file as new as the index may have changed again within the clock's tick. */
    bool older = status.st_mtim.tv_sec < repo->written.tv_sec ||
                 (status.st_mtim.tv_sec == repo->written.tv_sec &&
                  status.st_mtim.tv_nsec < repo->written.tv_nsec);
    return (older && size == status.st_size && same_time(fields + AT_MTIME, status.st_mtim) &&
            same_time(fields + AT_CTIME, status.st_ctim)) ||
           same_hash(r, fields + AT_HASH, path, (size_t)status.st_size);
}

/* Whether this entry's name, or a folder that the entry before is not in, could be a secret's. */
static bool may_be_secret(review *r, const repository *repo, char *path, const char *before,
                          size_t *secret_folder) {
    char *name = path + strlen(repo->root) + 1;
    size_t shared = 0;
    while (name[shared] && name[shared] == before[shared])
        shared++;
    if (*secret_folder > shared)
        *secret_folder = 0;
    for (char *slash = name + shared; !*secret_folder && (slash = strchr(slash, '/'));
         *slash++ = '/') {
        *slash = '\0';
        if (path_end_may_be_secret(r, path, true))
            *secret_folder = (size_t)(slash + 1 - name);
    }
    return *secret_folder || path_end_may_be_secret(r, path, false);
}

const char *git_tracked_secret(review *r, repository *repo, const char *path, bool changed) {
    const char *prefix = name_in(repo, path), *before = "";
    if (!prefix)
        return doubt(r), NULL;
    load_index(r, repo);
    char full[2 * PATH_MAX + 2];
    char *name = stpcpy(stpcpy(full, repo->root), "/");
    size_t secret_folder = 0;
    for (size_t i = index_position(repo, prefix); i < repo->index.count;
         before = repo->index.items[i++].name) {
        if (!starts_with(repo->index.items[i].name, prefix) ||
            !afford(r, &r->disk_budget, i % ENTRIES_PER_COST == 0))
            break;
        memcpy(name, repo->index.items[i].name, strlen(repo->index.items[i].name) + 1);
        if (may_be_secret(r, repo, full, before, &secret_folder) && path_within(full, path) &&
            path_is_secret(r, full) && !(changed && git_can_restore(r, repo, full)))
            return copy_of(r, text_of(name));
    }
    return NULL;
}

static const char *shared_file(review *r, const repository *repo, const char *name) {
    const char *pointer = path_join(r, repo->folder, "commondir");
    return path_join(r, folder_named_in(r, pointer, "", repo->folder, repo->folder), name);
}

static bool file_mentions(review *r, const char *path, const char *wildcards) {
    return is_one_of_any_case(file_content(r, path).bytes, wildcards);
}

bool git_has_hooks(review *r, const repository *repo) {
    static const char elsewhere[] = "*hookspath*|*\\[hook *";
    bool found =
        file_mentions(r, shared_file(r, repo, "config"), elsewhere) ||
        file_mentions(r, path_join(r, repo->folder, "config.worktree"), elsewhere) ||
        (r->home && (file_mentions(r, path_join(r, r->home, ".gitconfig"), elsewhere) ||
                     file_mentions(r, path_join(r, r->home, ".config/git/config"), elsewhere)));
    DIR *hooks = opendir(shared_file(r, repo, "hooks"));
    for (const struct dirent *entry; hooks && !found && (entry = readdir(hooks));)
        found = !is_one_of(entry->d_name, ".|..|*.sample");
    if (hooks)
        closedir(hooks);
    return found;
}

bool git_file_has_credentials(review *r, const char *path) {
    text rest = file_content(r, path);
    while (rest.length > 0 && afford(r, &r->disk_budget, 1))
        if (is_one_of_any_case(
                copy_of(r, text_take_until(&rest, '\n')),
                "*http*://*@*|*extraheader*=*|*token =*|*token=*|*pass =*|*pass=*|*password*=*"))
            return true;
    return false;
}

bool git_has_credentials(review *r, const repository *repo) {
    return (repo && git_file_has_credentials(r, shared_file(r, repo, "config"))) ||
           (r->home && (git_file_has_credentials(r, path_join(r, r->home, ".gitconfig")) ||
                        git_file_has_credentials(r, path_join(r, r->home, ".config/git/config"))));
}

bool git_runs_programs(review *r, const repository *repo) {
    return file_mentions(
        r, shared_file(r, repo, "config"),
        "*fsmonitor*|*pager*|*command*|*external*|*textconv*|*\\[filter*|*include*|"
        "*program*|*helper*|*askpass*|*proxy*|*uploadpack*|*worktreeconfig*");
}
