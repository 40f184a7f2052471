#include "approval/effects/access.h"

#include <string.h>

#include "approval/effects/git.h"
#include "approval/effects/places.h"
#include "approval/effects/walk.h"
#include "approval/effects/wildcards.h"

enum { MAX_CHANGES = 256, MAX_LINK_DEPTH = 8 };

static const char *const VERBS[] = {
    [CHANGE_ADD] = "Writes to",
    [CHANGE_REWRITE] = "Changes",
    [CHANGE_OVERWRITE] = "Writes to",
    [CHANGE_DELETE] = "Deletes",
    [CHANGE_MOVE_AWAY] = "Moves",
    [CHANGE_MOVE_HERE] = "Writes to",
    [CHANGE_ALTER] = "Changes the permissions of",
};

typedef struct {
    const char *secret;
    int depth;
} secret_search;

/* From the workspace where that is possible, which is how a person knows the file. */
static const char *short_form(const review *r, const char *path) {
    bool below = path_within(path, r->workspace) && path[strlen(r->workspace)];
    return shown(r, below ? path + strlen(r->workspace) + 1 : path);
}

static bool is_private(review *r, const char *path) {
    /* A project's password.md is about passwords. One elsewhere may hold them. */
    return !path_within(path, r->workspace) &&
           (path_is(r, path, PLACE_PRIVATE) ||
            (is_one_of_any_case(path, "*.md") && path_is(r, path, PLACE_SECRET))) &&
           !path_is(r, path, PLACE_PUBLIC);
}

static void search_place(const scope *s, const place *p, secret_search *search);

static bool search_entry(const scope *s, const walk_entry *entry, void *context) {
    secret_search *search = context;
    review *r = s->review;
    place linked;
    if (entry->is_link && !(s->traits & TRAIT_FOLLOWS))
        return true;
    if (entry->is_secret)
        search->secret = copy_of(r, text_of(entry->path));
    else if (entry->is_link && afford(r, &r->disk_budget, FOLDER_COST) &&
             place_find(&linked, s, entry->path, true))
        search_place(s, &linked, search);
    else if (!path_within(entry->path, r->workspace) && afford(r, &r->disk_budget, 2))
        doubt_if(r, is_private(r, entry->path));
    return !search->secret;
}

static void search_place(const scope *s, const place *p, secret_search *search) {
    review *r = s->review;
    mode_t mode = p->status.st_mode;
    if (!S_ISDIR(mode) &&
        (place_is_secret(r, p) || (is_one_of(p->real, "*.git/config|*.git/modules/*/config") &&
                                   git_file_has_credentials(r, p->real)))) {
        search->secret = p->real;
        return;
    }
    doubt_if(r, is_private(r, p->real) || search->depth == MAX_LINK_DEPTH);
    doubt_if(r, mode && !S_ISREG(mode) && !S_ISDIR(mode) && !path_is(r, p->real, PLACE_PUBLIC));
    if (S_ISDIR(mode) && s->traits & TRAIT_RECURSIVE && search->depth < MAX_LINK_DEPTH) {
        search->depth++;
        walk(s, p->real, search_entry, search);
        search->depth--;
    }
}

/* The first secret file that reading `path` reaches, or NULL. */
static const char *secret_reached(const scope *s, argument path) {
    review *r = s->review;
    if (path.stream || strcmp(path.text, "-") == 0 || path.found == FOUND_FILES ||
        (path.found && !(s->traits & TRAIT_RECURSIVE)))
        return NULL;
    if (path.computed) {
        doubt(r);
        return strchr(path.text, '/') && path_is_secret(r, path.text) ? path.text : NULL;
    }
    place p;
    secret_search search = {0};
    /* Some programs would fetch an address, or take @file and +command for instructions. */
    doubt_if(r, strstr(path.text, "://") || is_one_of(path.text, "[@+]*"));
    if (!place_find(&p, s, path.text, true))
        return path_is_secret(r, path.text) ? path.text : NULL;
    search_place(s, &p, &search);
    /* A bare word that names no file is more likely a pattern in an unexpected position. */
    if (search.secret && !p.status.st_mode && !strpbrk(path.text, "./_"))
        return doubt(r), NULL;
    return search.secret;
}

void access_read(const scope *s, argument path) {
    review *r = s->review;
    if (starts_with(path.text, "/dev/tcp/") || starts_with(path.text, "/dev/udp/"))
        hazard(r, RISK_HIGH, "Opens a raw network connection.");
    const char *secret = secret_reached(s, path);
    r->reads_secret |= secret != NULL;
    if (secret)
        hazard(r, RISK_HIGH, "Reads %s, which may hold a secret.", short_form(r, secret));
}

void access_take_in(const scope *s, argument path) {
    doubt_if(s->review, secret_reached(s, path) != NULL);
}

void access_send(const scope *s, argument path) {
    scope whole = {.review = s->review, .folder = s->folder, .traits = TRAIT_RECURSIVE};
    access_read(&whole, path);
    s->review->uses_network = true;
    hazard(s->review, RISK_HIGH, "Sends %s to another machine.",
           strcmp(path.text, "-") == 0 ? "its input" : shown(s->review, path.text));
}

void access_mention(const scope *s, argument word) {
    review *r = s->review;
    place p;
    bool path_like = word.text[0] && (strchr("./", word.text[0]) || strchr(word.text, '.'));
    if (word.computed || !path_like || strpbrk(word.text, " :=\n") ||
        !place_find(&p, s, word.text, true))
        return;
    if ((p.status.st_mode || !p.inside || word.text[0] == '.') && place_is_secret(r, &p) &&
        !(p.inside && S_ISDIR(p.status.st_mode))) {
        r->reads_secret = true;
        hazard(r, RISK_MEDIUM, "Hands %s, which may hold a secret, to a program.",
               short_form(r, p.real));
    }
}

/* `*first` remembers which command did one of two things that must not be mixed. */
static void note_command(review *r, size_t *first, size_t other) {
    doubt_if(r, other && other != r->command);
    if (!*first)
        *first = r->command;
}

void access_note_listing(review *r) {
    note_command(r, &r->globbing_command, r->changing_command);
}

static void note_change(review *r, const char *path, bool moved_here) {
    note_command(r, &r->changing_command, r->globbing_command);
    const char *name = path_name(path);
    r->changes_ignore_rules |= is_one_of_any_case(name, ".*ignore");
    doubt_if(r, name[0] == '-' || r->changes.count == MAX_CHANGES);
    if (r->changes.count == MAX_CHANGES)
        return;
    /* What was moved there may be the only copy, which the disk does not show yet. */
    for (const change *c = r->changes.items; c && c < r->changes.items + r->changes.count; c++)
        doubt_if(r, (moved_here || c->moved_here) && strcasecmp(c->path, path) == 0);
    arena_push(r->memory, &r->changes, (change){path, moved_here});
}

static bool is_catastrophic(const scope *s, argument path, const place *p, change_kind kind) {
    review *r = s->review;
    place folder;
    if (kind <= CHANGE_OVERWRITE && place_is(r, p, PLACE_DISK)) {
        catastrophe(r, "Overwrites the disk %s.", shown(r, p->named));
        return true;
    }
    if (!(s->traits & TRAIT_RECURSIVE) || (kind != CHANGE_DELETE && kind != CHANGE_ALTER))
        return false;
    if (path.all_of && place_find(&folder, s, path.all_of, true) && path_is_vital(r, folder.real))
        p = &folder;
    /* Taking back one's own files is a common repair. */
    bool own = p->inside || (kind == CHANGE_ALTER && path_within(p->real, r->home));
    if (own || !path_is_vital(r, p->real))
        return false;
    catastrophe(r, "%s everything in %s.", VERBS[kind], shown(r, p->real));
    return true;
}

/* A temporary file that is plainly meant as one. */
static bool is_scratch(const review *r, argument path, const place *p) {
    if (!starts_with(path.text, "/tmp/") || !starts_with(p->named, "/tmp/") ||
        !is_one_of(p->real, "/tmp/?*|/private/tmp/?*") || path.all_of ||
        path_within(p->real, r->home))
        return false;
    const char *name = strstr(p->real, "/tmp/") + strlen("/tmp/");
    const char *top = copy_of(r, (text){p->real, (size_t)(name - p->real) + strcspn(name, "/")});
    return !r->workspace || !path_within(r->workspace, top);
}

/* Notes why the place should not be changed in any way, if there is a reason. */
static bool is_off_limits(review *r, argument path, const place *p, change_kind kind) {
    const char *verb = VERBS[kind], *name = short_form(r, p->real);
    if (starts_with(p->named, "/dev/tcp/") || starts_with(p->named, "/dev/udp/")) {
        r->uses_network = true;
        hazard(r, RISK_HIGH, "Opens a raw network connection.");
    } else if (place_is(r, p, PLACE_SETTINGS)) {
        hazard(r, RISK_HIGH, "%s %s, which is guarded as settings of the agent or its reviewer.",
               verb, name);
    } else if (kind == CHANGE_DELETE && strcmp(path_name(p->real), ".git") == 0) {
        hazard(r, RISK_HIGH, "Deletes %s, with the repository's history.", name);
    } else if (place_is(r, p, PLACE_STARTUP)) {
        hazard(r, RISK_HIGH, "%s %s, which can make code run later.", verb, name);
    } else if (!p->inside && !is_scratch(r, path, p)) {
        bool loses = kind == CHANGE_DELETE || (kind != CHANGE_ADD && p->status.st_mode);
        hazard(r, loses ? RISK_HIGH : RISK_MEDIUM, "%s %s, outside the workspace.", verb, name);
    } else if (!p->inside) {
        doubt(r);
    } else if (!S_ISDIR(p->status.st_mode) && place_is_secret(r, p)) {
        doubt(r);
        if (kind != CHANGE_ALTER &&
            (p->status.st_mode || kind == CHANGE_DELETE || kind == CHANGE_MOVE_AWAY))
            hazard(r, RISK_MEDIUM, "%s %s, which may hold a secret.", verb, name);
    } else {
        return false;
    }
    return true;
}

static bool can_restore(review *r, const char *path) {
    return afford(r, &r->disk_budget, FOLDER_COST) &&
           git_can_restore(r, git_find(r, path_join(r, path, "..")), path);
}

static bool find_loss(const scope *s, const walk_entry *entry, void *context) {
    bool *loses = context;
    *loses = !entry->is_folder && !entry->is_link &&
             !path_is(s->review, entry->path, PLACE_GENERATED) &&
             !can_restore(s->review, entry->path);
    return !*loses;
}

static void judge_deletion(const scope *s, const place *p) {
    review *r = s->review;
    mode_t mode = p->status.st_mode;
    bool recursive = s->traits & TRAIT_RECURSIVE;
    bool loses = S_ISREG(mode) ? !can_restore(r, p->real) : !mode && recursive;
    doubt_if(r, loses || !S_ISREG(mode));
    if (recursive && strcmp(p->real, r->workspace) == 0) {
        hazard(r, RISK_HIGH, "Deletes the whole workspace.");
        return;
    }
    if (path_is(r, p->real, PLACE_GENERATED))
        return;
    if (S_ISDIR(mode) && recursive) {
        walk(&(scope){.review = r}, p->real, find_loss, &loses);
        loses |= r->disk_budget < 0;
    }
    if (loses)
        hazard(r, S_ISREG(mode) ? RISK_MEDIUM : RISK_HIGH, "Deletes %s, which git cannot restore.",
               short_form(r, p->real));
}

static void judge_change(const scope *s, const place *p, change_kind kind) {
    review *r = s->review;
    mode_t mode = p->status.st_mode;
    note_change(r, p->real, kind == CHANGE_MOVE_HERE);
    doubt_if(r, s->traits & TRAIT_ELEVATES || place_is(r, p, PLACE_DELICATE));
    /* Another hard link could be anywhere, and what a folder or a link holds was not looked at. */
    doubt_if(r, S_ISREG(mode) ? p->status.st_nlink > 1
                              : mode && !(S_ISDIR(mode) && kind == CHANGE_ADD));
    bool replaces = kind == CHANGE_OVERWRITE || kind == CHANGE_MOVE_HERE;
    if (kind == CHANGE_DELETE) {
        judge_deletion(s, p);
    } else if (!replaces && kind != CHANGE_ADD && !mode) {
        doubt(r);
    } else if ((replaces || kind == CHANGE_REWRITE) && S_ISREG(mode) && p->status.st_size > 0 &&
               !can_restore(r, p->real)) {
        doubt(r);
        if (replaces && !path_is(r, p->real, PLACE_GENERATED))
            hazard(r, RISK_MEDIUM, "Overwrites %s, which git cannot restore.",
                   short_form(r, p->real));
    }
}

void access_change(const scope *s, argument path, change_kind kind) {
    review *r = s->review;
    if (path.stream)
        return;
    bool through_link = kind != CHANGE_DELETE && kind != CHANGE_MOVE_AWAY;
    place p;
    if (path.computed || !place_find(&p, s, path.text, through_link)) {
        doubt(r);
        if (path.found == FOUND_GENERATED)
            return;
        if (path.found && kind == CHANGE_DELETE)
            hazard(r, RISK_MEDIUM, "Deletes the files that are found in %s.", shown(r, path.text));
        else if (kind == CHANGE_DELETE || kind == CHANGE_OVERWRITE)
            hazard(r, kind == CHANGE_DELETE ? RISK_HIGH : RISK_MEDIUM,
                   "%s %s, and where that is cannot be told beforehand.", VERBS[kind],
                   shown(r, path.text));
        return;
    }
    if ((kind == CHANGE_ADD || kind == CHANGE_OVERWRITE) && path_is(r, p.real, PLACE_STREAM))
        return;
    if (is_catastrophic(s, path, &p, kind) || is_off_limits(r, path, &p, kind))
        return;
    judge_change(s, &p, kind);
    /* A rename replaces a link itself, and so do most programs that edit in place. */
    doubt_if(r,
             (kind == CHANGE_MOVE_HERE || kind == CHANGE_REWRITE) && strcmp(p.named, p.real) != 0);
}

void access_transfer(const scope *s, argument source, argument target, bool moves) {
    review *r = s->review;
    place from, to;
    if (moves)
        access_change(s, source, CHANGE_MOVE_AWAY);
    else
        access_read(s, source);
    /* A folder or a link would bring names with it that are not checked. */
    doubt_if(r, source.computed || !place_find(&from, s, source.text, false) ||
                    !S_ISREG(from.status.st_mode));

    change_kind kind = moves ? CHANGE_MOVE_HERE : CHANGE_OVERWRITE;
    if (target.computed || !place_find(&to, s, target.text, true)) {
        access_change(s, target, kind);
        return;
    }
    if (!S_ISDIR(to.status.st_mode))
        access_change(s, target, target.text[strlen(target.text) - 1] == '/' ? CHANGE_ADD : kind);
    /* An earlier command of the line may have made the target a folder. */
    if (S_ISDIR(to.status.st_mode) || to.inside) {
        target.text = arena_format(r->memory, "%s/%s", target.text, path_name(source.text));
        access_change(s, target, kind);
    }
}
