#include "approval/effects/places.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "approval/effects/table.h"
#include "approval/effects/wildcards.h"

enum { MAX_LINKS = 40, MAX_PATHS = 20000, PATH_BYTES = 32 };

typedef struct {
    const char *wildcard;
    enum { ANYWHERE, FROM_ROOT, FROM_HOME } anchor;
    bool folder; /* covers what is below it too */
    int names;   /* how many it has, apart by slashes */
    /* Of its last name: the longest plain part, which a match must hold, and whether that starts
     * or ends the name. They spare nearly every call to fnmatch. */
    text plain;
    bool leads, ends;
} pattern;

typedef struct {
    pattern *items;
    size_t count, capacity;
} patterns;

struct place_lists {
    patterns built_in[PLACE_KINDS], added[PLACE_KINDS];
};

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_within(const char *path, const char *folder) {
    if (!folder || !starts_with(path, folder))
        return false;
    return strchr("/", path[strlen(folder)]) || strcmp(folder, "/") == 0;
}

/* Adds one name to a path that has no final slash, so that the root is empty. */
static void step(char *path, size_t *length, text name) {
    if (text_equal(name, text_of(".."))) {
        while (*length > 0 && path[--*length] != '/')
            continue;
    } else if (name.length > 0 && !text_equal(name, text_of("."))) {
        path[(*length)++] = '/';
        memcpy(path + *length, name.bytes, name.length);
        *length += name.length;
    }
    path[*length] = '\0';
}

const char *path_join(const review *r, const char *folder, const char *path) {
    const char *parts[] = {path[0] == '/' ? "" : folder, path};
    char *joined = arena_new(r->memory, char, strlen(parts[0]) + strlen(path) + 3);
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (text rest = text_of(parts[i]); rest.length > 0;)
            step(joined, &length, text_take_until(&rest, '/'));
    return length > 0 ? joined : "/";
}

/* Links there lead to the files of whichever process reads them. */
static bool differs_by_process(const char *path) {
    return path_within(path, "/proc") || path_within(path, "/dev/fd") ||
           starts_with(path, "/dev/std");
}

static const char *resolve(const review *r, const char *folder, const char *path,
                           bool through_last) {
    char real[PATH_MAX + 1], target[PATH_MAX];
    size_t length = 0;
    if (path[0] != '/' && strcmp(folder, "/") != 0)
        length = (size_t)(stpcpy(real, folder) - real);
    bool missing = false;
    int links = 0;
    for (text rest = text_of(path); rest.length > 0;) {
        text name = text_take_until(&rest, '/');
        if (length + name.length + 1 >= PATH_MAX || (missing && text_equal(name, text_of(".."))))
            return NULL;
        step(real, &length, name);
        if (missing || length == 0 || (!through_last && !name.bytes[name.length]))
            continue;
        missing = differs_by_process(real);
        ssize_t size = missing ? -1 : readlink(real, target, sizeof target);
        if (size < 0) {
            missing |= errno != EINVAL;
            continue;
        }
        if (++links > MAX_LINKS)
            return NULL;
        rest = text_of(arena_format(r->memory, "%.*s/%s", (int)size, target, rest.bytes));
        step(real, &length, text_of(".."));
        length = target[0] == '/' ? 0 : length;
    }
    return length > 0 ? copy_of(r, (text){real, length}) : "/";
}

bool place_find(place *out, const scope *s, const char *path, bool through_last_link) {
    review *r = s->review;
    r->paths_resolved +=
        1 + strnlen(path, PATH_MAX) / PATH_BYTES; /* a long one counts as several */
    if (r->paths_resolved > MAX_PATHS) {
        hazard(r, RISK_HIGH, "Names too many paths to check.");
        return false;
    }
    /* The shell has left this ~ alone, but the program may not. */
    if (r->home && (strcmp(path, "~") == 0 || starts_with(path, "~/"))) {
        path = arena_format(r->memory, "%s%s", r->home, path + 1);
        doubt(r);
    }
    const char *folder = path[0] == '/' ? "/" : s->folder;
    *out = (place){0};
    if (!folder || !*path || strlen(path) >= PATH_MAX ||
        !(out->real = resolve(r, folder, path, through_last_link))) {
        doubt(r);
        return false;
    }
    out->named = path_join(r, folder, path);
    out->inside = path_within(out->real, r->workspace);
    if (!differs_by_process(out->real) && lstat(out->real, &out->status) != 0)
        doubt_if(r, errno != ENOENT && errno != ENOTDIR);
    return true;
}

bool place_exists(const scope *s, const char *path) {
    char full[PATH_MAX];
    struct stat status;
    doubt_if(s->review, !s->folder);
    int length =
        snprintf(full, sizeof full, "%s/%s", path[0] == '/' || !s->folder ? "" : s->folder, path);
    return length < PATH_MAX && lstat(full, &status) == 0;
}

bool place_exists_above(const scope *s, const char *name) {
    review *r = s->review;
    for (scope at = *s; !place_exists(&at, name); at.folder = path_join(r, at.folder, ".."))
        if (!at.folder || strcmp(at.folder, "/") == 0 || !afford(r, &r->disk_budget, 1))
            return false;
    return true;
}

static void find_plain_part(pattern *p) {
    const char *name = path_name(p->wildcard);
    for (const char *at = name; *at && *at != '[' && *at != '\\';) {
        size_t length = strcspn(at, "*?[\\");
        if (length > p->plain.length) {
            p->plain = (text){at, length};
            p->leads = at == name;
            p->ends = !at[length];
        }
        at += length ? length : 1;
    }
}

static void add_pattern(const review *r, patterns *list, text source) {
    pattern p = {.folder = source.bytes[source.length - 1] == '/', .names = 1};
    source.length -= p.folder;
    p.wildcard = copy_of(r, source);
    p.anchor = starts_with(p.wildcard, "~/") ? FROM_HOME
               : p.wildcard[0] == '/'        ? FROM_ROOT
                                             : ANYWHERE;
    p.wildcard += p.anchor == FROM_HOME;
    for (const char *slash = p.wildcard; (slash = strchr(slash, '/')); slash++)
        p.names++;
    find_plain_part(&p);
    arena_push(r->memory, list, p);
}

static const struct place_lists *lists_with(review *r, place_kind kind) {
    if (!r->lists)
        r->lists = arena_new(r->memory, struct place_lists, 1);
    if (r->lists->built_in[kind].count > 0)
        return r->lists;
    const char *sources = PLACE_PATTERNS[kind];
    for (text source; token_next(&source, &sources);)
        add_pattern(r, &r->lists->built_in[kind], source);
    if (r->extension && (kind == PLACE_SECRET || kind == PLACE_SETTINGS)) {
        strings added = kind == PLACE_SECRET ? r->extension->secrets : r->extension->guarded;
        for (size_t i = 0; i < added.count; i++)
            add_pattern(r, &r->lists->added[kind], text_of(added.items[i]));
    }
    return r->lists;
}

static bool holds_plain_part(const pattern *p, text name) {
    if (name.length < p->plain.length)
        return false;
    size_t last = name.length - p->plain.length;
    for (size_t at = p->ends ? last : 0; at <= (p->leads ? 0 : last); at++) {
        size_t same = 0;
        while (same < p->plain.length &&
               (name.bytes[at + same] | ' ') == (p->plain.bytes[same] | ' '))
            same++;
        if (same == p->plain.length)
            return true;
    }
    return false;
}

/* Case is folded, as the disks of macOS do. */
static bool pattern_matches(const review *r, const pattern *p, const char *path, text name) {
    const char *subject = name.bytes;
    if (p->anchor == FROM_HOME) {
        if (!r->home || strncasecmp(path, r->home, strlen(r->home)) != 0)
            return false;
        subject = path + strlen(r->home);
    } else if (p->anchor == FROM_ROOT) {
        subject = path + (starts_with(path, "/private/") ? strlen("/private") : 0);
    }
    for (int more = p->anchor == ANYWHERE ? p->names - 1 : 0; more > 0 && subject > path; more--)
        for (subject--; subject > path && subject[-1] != '/';)
            subject--;
    return fnmatch(p->wildcard, subject, FNM_PATHNAME | FNM_CASEFOLD) == 0;
}

static bool end_matches(const review *r, const patterns *list, const char *path, bool folders_only,
                        bool anchored_only) {
    text name = text_of(path_name(path));
    for (const pattern *p = list->items; p && p < list->items + list->count; p++)
        if ((p->folder || !folders_only) && (p->anchor != ANYWHERE || !anchored_only) &&
            holds_plain_part(p, name) && pattern_matches(r, p, path, name))
            return true;
    return false;
}

/* The names of the folders above a work tree say nothing about its files. */
static bool list_matches(const review *r, const patterns *list, const char *path) {
    char prefix[2 * PATH_MAX + 2];
    if (list->count == 0 || strlen(path) >= sizeof prefix)
        return false;
    size_t own_part =
        r->workspace_is_git && path_within(path, r->workspace) ? strlen(r->workspace) : 0;
    char *end = stpcpy(prefix, path);
    for (bool above = false; end && end > prefix; end = strrchr(prefix, '/'), above = true) {
        *end = '\0';
        if (end_matches(r, list, prefix, above, (size_t)(end - prefix) < own_part))
            return true;
    }
    return false;
}

bool path_is(review *r, const char *path, place_kind kind) {
    const struct place_lists *lists = lists_with(r, kind);
    for (size_t i = 0; kind == PLACE_SETTINGS && i < r->settings.count; i++)
        if (path_within(path, r->settings.items[i]))
            return true;
    return list_matches(r, &lists->built_in[kind], path) ||
           list_matches(r, &lists->added[kind], path);
}

bool place_is(review *r, const place *p, place_kind kind) {
    return path_is(r, p->real, kind) ||
           (strcmp(p->named, p->real) != 0 && path_is(r, p->named, kind));
}

bool path_is_vital(review *r, const char *path) {
    return strcmp(path, "/") == 0 || (r->home && path_within(r->home, path)) ||
           path_is(r, path, PLACE_VITAL);
}

bool path_is_secret(review *r, const char *path) {
    return path_is(r, path, PLACE_SECRET) &&
           (!path_is(r, path, PLACE_NOT_SECRET) ||
            list_matches(r, &r->lists->added[PLACE_SECRET], path));
}

bool place_is_secret(review *r, const place *p) {
    return path_is_secret(r, p->real) ||
           (strcmp(p->named, p->real) != 0 && path_is_secret(r, p->named));
}

bool path_end_may_be_secret(review *r, const char *path, bool folder) {
    const struct place_lists *lists = lists_with(r, PLACE_SECRET);
    return end_matches(r, &lists->built_in[PLACE_SECRET], path, folder, false) ||
           end_matches(r, &lists->added[PLACE_SECRET], path, folder, false);
}
