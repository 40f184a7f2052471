#include "approval/effects/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "approval/effects/git.h"
#include "approval/effects/places.h"
#include "approval/effects/wildcards.h"

enum { MAX_WALK_DEPTH = 64 };

typedef struct ignore_rule {
    const char *wildcard;
    size_t base; /* the length of the path of the folder that has the rule */
    bool restores, folders_only, anchored;
    const struct ignore_rule *weaker;
} ignore_rule;

typedef struct {
    const scope *scope;
    walk_visitor *visit;
    void *context;
    bool skips_ignored;
    char path[PATH_MAX + NAME_MAX + 2];
} walker;

static int by_name(const void *a, const void *b) {
    return strcmp(((const folder_entry *)a)->name, ((const folder_entry *)b)->name);
}

folder_entries folder_list(review *r, const char *folder) {
    folder_entries entries = {0};
    if (!afford(r, &r->disk_budget, FOLDER_COST))
        return entries;
    DIR *listing = opendir(folder);
    if (!listing) {
        doubt_if(r, errno != ENOENT && errno != ENOTDIR);
        return entries;
    }
    for (const struct dirent *entry; (entry = readdir(listing)) && afford(r, &r->disk_budget, 1);) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        struct stat status = {.st_mode = DTTOIF(entry->d_type)};
        if (entry->d_type == DT_UNKNOWN)
            doubt_if(r, fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0);
        arena_push(r->memory, &entries,
                   (folder_entry){copy_of(r, text_of(entry->d_name)), S_ISLNK(status.st_mode),
                                  S_ISDIR(status.st_mode)});
    }
    closedir(listing);
    if (r->disk_budget < 0) /* the part that was read depends on the disk's order */
        entries.count = 0;
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof *entries.items, by_name);
    return entries;
}

/* A rule that is not understood errs towards reaching more files. */
static const ignore_rule *add_rule(const review *r, const ignore_rule *rules, text line,
                                   size_t base, bool may_ignore) {
    while (line.length > 0 && strchr(" \r", line.bytes[line.length - 1]))
        line.length--;
    ignore_rule rule = {.base = base, .weaker = rules, .restores = line.bytes[0] == '!'};
    if (line.length <= rule.restores || line.bytes[0] == '#' || (!rule.restores && !may_ignore))
        return rules;
    rule.folders_only = line.bytes[line.length - 1] == '/';
    line.length -= rule.folders_only;
    rule.wildcard = copy_of(r, line) + rule.restores;
    if (starts_with(rule.wildcard, "**/") && !strchr(rule.wildcard + 3, '/'))
        rule.wildcard += 3;
    if (rule.restores && (strstr(rule.wildcard, "**") || strchr(rule.wildcard, '{')))
        rule.wildcard = strchr(rule.wildcard, '{') ? "*" : path_name(rule.wildcard);
    rule.anchored = strchr(rule.wildcard, '/') != NULL;
    rule.wildcard += rule.wildcard[0] == '/';
    return memcpy(arena_new(r->memory, ignore_rule, 1), &rule, sizeof rule);
}

static const ignore_rule *add_rules(const walker *w, const ignore_rule *rules, const char *folder,
                                    const char *file) {
    review *r = w->scope->review;
    text content = file_content(r, path_join(r, folder, file));
    bool is_git = strcmp(file, ".gitignore") == 0;
    /* The files of search tools outrank every .gitignore, which these rules cannot express. */
    doubt_if(r, !is_git && strchr(content.bytes, '!'));
    while (is_git && content.length > 0 && afford(r, &r->disk_budget, 1))
        rules =
            add_rule(r, rules, text_take_until(&content, '\n'), strlen(folder), w->skips_ignored);
    return rules;
}

static const ignore_rule *deciding_rule(const ignore_rule *rule, const char *path, bool is_folder) {
    const char *name = path_name(path);
    for (; rule; rule = rule->weaker) {
        const char *subject = rule->anchored ? path + rule->base + 1 : name;
        bool may_match = rule->wildcard[0] == subject[0] || strchr("*?[\\", rule->wildcard[0]);
        if (may_match && (is_folder || !rule->folders_only) &&
            fnmatch(rule->wildcard, subject, FNM_PATHNAME) == 0)
            break;
    }
    return rule;
}

static bool any_matches(strings wildcards, const char *name, int flags) {
    for (size_t i = 0; i < wildcards.count; i++)
        if (fnmatch(wildcards.items[i], name, flags) == 0)
            return true;
    return false;
}

static bool is_reached(const walker *w, folder_entry entry, const ignore_rule *rules) {
    const scope *s = w->scope;
    /* With both kinds of wildcard, which one wins depends on the program and on their order. */
    bool narrows = s->only.count == 0 || s->skipped.count == 0;
    bool chosen = any_matches(s->only, entry.name, FNM_CASEFOLD);
    if (entry.is_folder &&
        (strcmp(entry.name, ".git") == 0 || any_matches(s->skipped_folders, entry.name, 0)))
        return false;
    bool may_be_folder = entry.is_folder || (entry.is_link && s->traits & TRAIT_FOLLOWS);
    if (!may_be_folder && narrows &&
        (s->only.count > 0 ? !chosen : any_matches(s->skipped, entry.name, 0)))
        return false;
    if (chosen || !(s->traits & TRAIT_VISIBLE))
        return true;
    const ignore_rule *rule = deciding_rule(rules, w->path, entry.is_folder);
    return rule ? rule->restores : entry.name[0] != '.' || s->traits & TRAIT_HIDDEN;
}

static bool walk_folder(walker *w, const ignore_rule *rules, bool in_secret, int depth) {
    review *r = w->scope->review;
    size_t length = strlen(w->path);
    if (depth > MAX_WALK_DEPTH || length >= PATH_MAX)
        return doubt(r), false;
    folder_entries entries = folder_list(r, length > 0 ? w->path : "/");
    for (size_t i = 0; i < entries.count && depth > 0; i++)
        if (strcmp(entries.items[i].name, ".git") == 0)
            rules = NULL;
    for (size_t i = 0; i < entries.count && w->scope->traits & TRAIT_VISIBLE; i++)
        if (entries.items[i].name[0] == '.' &&
            is_one_of(entries.items[i].name, ".gitignore|.ignore|.rgignore"))
            rules = add_rules(w, rules, w->path, entries.items[i].name);

    for (size_t i = 0; i < entries.count; i++) {
        folder_entry found = entries.items[i];
        stpcpy(stpcpy(w->path + length, "/"), found.name);
        if (!is_reached(w, found, rules))
            continue;
        bool suspect = in_secret || path_end_may_be_secret(r, w->path, found.is_folder);
        walk_entry entry = {w->path, found.is_link, found.is_folder,
                            suspect && !found.is_folder && path_is_secret(r, w->path)};
        if (!w->visit(w->scope, &entry, w->context) ||
            (found.is_folder && !walk_folder(w, rules, suspect, depth + 1)))
            return false;
    }
    return r->disk_budget >= 0;
}

/* The rules of the folders from `root` down to the one above `folder`. */
static const ignore_rule *inherited_rules(const walker *w, const char *root, const char *folder) {
    if (!root || strcmp(root, folder) == 0)
        return NULL;
    const char *parent = path_join(w->scope->review, folder, "..");
    const ignore_rule *rules = inherited_rules(w, root, parent);
    add_rules(w, NULL, parent, ".ignore");
    add_rules(w, NULL, parent, ".rgignore");
    return add_rules(w, rules, parent, ".gitignore");
}

void walk(const scope *s, const char *folder, walk_visitor *visit, void *context) {
    review *r = s->review;
    walker w = {s, visit, context, false, ""};
    const char *root = s->traits & TRAIT_VISIBLE ? git_root(git_find(r, folder)) : NULL;
    w.skips_ignored = root && !(s->traits & TRAIT_UNIGNORED);
    r->uses_ignore_rules |= (s->traits & TRAIT_VISIBLE) != 0;
    stpcpy(w.path, strcmp(folder, "/") == 0 ? "" : folder);
    walk_folder(&w, inherited_rules(&w, root, folder), path_is(r, folder, PLACE_SECRET), 0);
}
