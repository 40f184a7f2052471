#include "approval/effects/roles.h"

#include <string.h>

#include "approval/effects/access.h"
#include "approval/effects/command.h"
#include "approval/effects/flow.h"
#include "approval/effects/git.h"
#include "approval/effects/languages.h"
#include "approval/effects/places.h"
#include "approval/effects/variables.h"
#include "approval/effects/web.h"
#include "approval/effects/wildcards.h"

enum { MAX_FILTERS = 64 };

/* Some clients replace file://path with that file's content. */
static void judge_name(const scope *s, argument word) {
    doubt_if(s->review,
             word.computed || is_one_of_any_case(word.text, "*file://*|*fileb://*|file:*"));
}

static void judge_text(const scope *s, argument word) {
    command_note_text(s->review, word);
}

static void judge_number(const scope *s, argument word) {
    doubt_if(s->review,
             word.computed || word.text[strspn(word.text, "0123456789+-.,:%bcdhkmsGKM")]);
}

static void judge_write(const scope *s, argument word) {
    access_change(s, word, s->traits & TRAIT_APPENDS ? CHANGE_ADD : CHANGE_OVERWRITE);
}

static void judge_create(const scope *s, argument word) {
    access_change(s, word, CHANGE_ADD);
}

static void judge_delete(const scope *s, argument word) {
    access_change(s, word, CHANGE_DELETE);
}

static void judge_alter(const scope *s, argument word) {
    access_change(s, word, CHANGE_ALTER);
}

static void judge_data(const scope *s, argument word) {
    const char *at = strpbrk(word.text, "@<");
    doubt(s->review);
    command_note_text(s->review, word);
    if (at && (at == word.text || at[-1] == '=')) {
        word.text = at + 1;
        access_send(s, word);
    }
}

static void judge_script(const scope *s, argument word) {
    doubt_if(s->review, s->traits & TRAIT_ELEVATES);
    if (word.computed)
        hazard(s->review, RISK_HIGH, "Runs a script that is put together as it runs.");
    else
        flow_review(s, text_of(word.text));
}

static void judge_variable(const scope *s, argument word) {
    doubt_if(s->review, word.computed || !variable_is_public(word.text));
    word.secret = variable_is_secret(word.text);
    command_note_text(s->review, word);
}

static void judge_setting(const scope *s, argument word) {
    doubt_if(s->review, !variable_set_from(s->review, word));
}

/* A revision, a path or revision:path. Given a path outside the repository, git compares the
 * files on the disk, folders and all. */
static void judge_revision(const scope *s, argument word) {
    review *r = s->review;
    place p;
    judge_name(s, word);
    if (!(s->traits & (TRAIT_DIFFS | TRAIT_HISTORY | TRAIT_SEARCHES)) ||
        !place_find(&p, s, word.text, true))
        return;
    doubt_if(r, !s->folder || !path_within(p.real, git_root(git_find(r, s->folder))));
    const char *colon = strchr(word.text, ':');
    if (colon && colon[1])
        word.text = colon + 1;
    /* A branch may have any name. */
    if (colon || p.status.st_mode || (word.text[0] == '.' && word.text[1] != '.'))
        access_read(s, word);
}

/* `git checkout NAME` discards the changes to a file, if NAME is one. */
static void judge_branch(const scope *s, argument word) {
    doubt(s->review);
    if (place_exists(s, word.text) || strpbrk(word.text, "*?") || strcmp(word.text, ".") == 0)
        hazard(s->review, RISK_HIGH, "Discards the uncommitted changes in %s.",
               shown(s->review, word.text));
}

static void judge_stage(const scope *s, argument word) {
    scope deep = {.review = s->review,
                  .folder = s->folder,
                  .traits = TRAIT_RECURSIVE | TRAIT_VISIBLE | TRAIT_HIDDEN};
    doubt_if(s->review, strpbrk(word.text, ":*?[\\") != NULL);
    access_take_in(&deep, word);
}

static void judge_read(const scope *s, argument word) {
    if (s->traits & TRAIT_REWRITES)
        access_change(s, word, CHANGE_REWRITE);
    else
        access_read(s, word);
}

/* The roles that are missing here are judged with the command as a whole. */
static void (*const JUDGES[ROLE_INVALID + 1])(const scope *, argument) = {
    [ROLE_NAME] = judge_name,
    [ROLE_TEXT] = judge_text,
    [ROLE_NUMBER] = judge_number,
    [ROLE_READ] = judge_read,
    [ROLE_WRITE] = judge_write,
    [ROLE_CREATE] = judge_create,
    [ROLE_DELETE] = judge_delete,
    [ROLE_ALTER] = judge_alter,
    [ROLE_SEND] = access_send,
    [ROLE_DATA] = judge_data,
    [ROLE_URL] = web_fetch,
    [ROLE_SCRIPT] = judge_script,
    [ROLE_PLACEHOLDER] = judge_name,
    [ROLE_VARIABLE] = judge_variable,
    [ROLE_SETTING] = judge_setting,
    [ROLE_REVISION] = judge_revision,
    [ROLE_BRANCH] = judge_branch,
    [ROLE_STAGE] = judge_stage,
    [ROLE_SED] = language_sed,
    [ROLE_AWK] = language_awk,
    [ROLE_JQ] = language_jq,
    [ROLE_SQL] = language_sql,
    [ROLE_LOCAL_SQL] = language_local_sql,
};

void role_judge(const scope *s, role kind, argument word) {
    if (JUDGES[kind])
        JUDGES[kind](s, word);
}

void roles_narrow(scope *s, role kind, argument wildcard) {
    review *r = s->review;
    const char *name = wildcard.text;
    if (wildcard.computed || strlen(name) > MAX_WILDCARD_BYTES ||
        s->only.count + s->skipped.count + s->skipped_folders.count > MAX_FILTERS) {
        doubt(r);
        return;
    }
    if (kind == ROLE_ONLY && s->traits & TRAIT_VISIBLE && name[0] == '!') {
        kind = ROLE_SKIP;
        name++;
    }
    const char *open = strchr(name, '{');
    if (kind == ROLE_SKIP_FOLDER) {
        arena_push(r->memory, &s->skipped_folders, name);
    } else if (kind == ROLE_SKIP) {
        arena_push(r->memory, &s->skipped, name);
    } else if (is_one_of(name, "*/|*/\\*|*/\\*\\*")) {
        doubt(r); /* all of some folder, which a name cannot express */
    } else if (!open) {
        arena_push(r->memory, &s->only, path_name(name));
    } else if (is_one_of(name, "*{*}") && !strpbrk(open + 1, "{/\\[") &&
               strchr(open, '}')[1] == '\0') {
        const char *start = path_name(name);
        for (text rest = {open + 1, strlen(open + 1) - 1}; rest.length > 0;) {
            text ending = text_take_until(&rest, ',');
            arena_push(r->memory, &s->only,
                       arena_format(r->memory, "%.*s%.*s", (int)(open - start), start,
                                    (int)ending.length, ending.bytes));
        }
        doubt_if(r, strstr(open, ",}") || strstr(open, "{}"));
    } else {
        arena_push(r->memory, &s->only, "*");
    }
}

static void prepare_scope(scope *s, const usage *u) {
    for (const usage_item *item = u->words.items; item && item < u->words.items + u->words.count;
         item++) {
        place p;
        if (!item->value.text)
            continue;
        if (item->role == ROLE_CD) {
            s->folder =
                !item->value.computed && place_find(&p, s, item->value.text, true) ? p.real : NULL;
            doubt_if(s->review, !s->folder);
        } else if (item->role == ROLE_ONLY || item->role == ROLE_SKIP ||
                   item->role == ROLE_SKIP_FOLDER) {
            roles_narrow(s, item->role, item->value);
        }
    }
}

static const usage_item *last_with(const usage *u, role kind, bool operands_only) {
    for (size_t i = u->words.count; i-- > 0;)
        if (u->words.items[i].role == kind && u->words.items[i].value.text &&
            !(operands_only && u->words.items[i].option))
            return &u->words.items[i];
    return NULL;
}

static void note_tracked_secret(const scope *s, repository *repo, const char *path, bool changed) {
    const char *secret = git_tracked_secret(s->review, repo, path, changed);
    doubt_if(s->review, secret != NULL);
    if (secret && s->traits & TRAIT_SEARCHES)
        hazard(s->review, RISK_HIGH, "Reads %s, which may hold a secret.",
               shown(s->review, secret));
}

/* Operands that are paths narrow what git shows. Any other after them could widen it again. */
static void judge_tracked_files(const scope *s, const usage *u, repository *repo) {
    strings paths = {0};
    bool revisions = false, widened = false, only_blobs = true, only_paths = false;
    for (const usage_item *item = u->words.items; item < u->words.items + u->words.count; item++) {
        place p;
        only_paths |= item->option && strcmp(item->option, "--") == 0;
        if (item->role != ROLE_REVISION)
            continue;
        /* History still has a secret file that is gone from the disk. */
        doubt_if(s->review, only_paths && path_is_secret(s->review, item->value.text));
        only_blobs &= is_one_of(item->value.text, "[!:]*:[!/]*.*") &&
                      !strpbrk(item->value.text, "{*") &&
                      strchr(item->value.text, ':') == strrchr(item->value.text, ':');
        if (place_find(&p, s, item->value.text, false) && p.status.st_mode &&
            path_within(p.real, git_root(repo)))
            arena_push(s->review->memory, &paths, p.real);
        else
            revisions = true, widened |= paths.count > 0;
    }
    if (revisions && only_blobs && !(s->traits & TRAIT_SEARCHES))
        return;
    bool changed = !revisions && !(s->traits & (TRAIT_HISTORY | TRAIT_SEARCHES));
    if (paths.count == 0 || widened)
        note_tracked_secret(s, repo, git_root(repo), changed);
    for (size_t i = 0; i < paths.count && !widened; i++)
        note_tracked_secret(s, repo, paths.items[i], changed);
}

static void judge_folder(const scope *s, const usage *u) {
    review *r = s->review;
    doubt_if(r, s->traits & TRAIT_LOCAL && (!s->folder || s->traits & TRAIT_ELEVATES));
    if (s->traits & TRAIT_LOCAL && s->folder && !path_within(s->folder, r->workspace))
        hazard(r, RISK_MEDIUM, "Changes %s, outside the workspace.", shown(r, s->folder));
    if (!(s->traits & TRAIT_GIT) || u->row->kind != ROW_HARMLESS)
        return;
    repository *repo = s->folder ? git_find(r, s->folder) : NULL;
    const char *root = git_root(repo);
    bool own = root && r->workspace && strcmp(root, r->workspace) == 0;
    doubt_if(r, !s->folder || (repo && !own &&
                               (!root || s->traits & TRAIT_LOCAL || git_runs_programs(r, repo))));
    if (s->traits & TRAIT_SETTINGS && git_has_credentials(r, repo))
        hazard(r, RISK_HIGH, "Shows git's configuration, which holds a password or a token.");
    doubt_if(r, repo && s->traits & TRAIT_HOOKS && git_has_hooks(r, repo));
    if (root && s->traits & (TRAIT_DIFFS | TRAIT_HISTORY | TRAIT_SEARCHES)) {
        access_take_in(&(scope){.review = r, .folder = root}, (argument){.text = root});
        judge_tracked_files(s, u, repo);
    }
}

void roles_apply(scope *s, const usage *u) {
    review *r = s->review;
    prepare_scope(s, u);
    r->uses_network |= (s->traits & TRAIT_NETWORK) != 0;
    const usage_item *target = last_with(u, ROLE_TARGET, false);
    for (const usage_item *item = u->words.items; item && item < u->words.items + u->words.count;
         item++) {
        if (!item->value.text)
            continue;
        if (item->role == ROLE_COPY || item->role == ROLE_MOVE) {
            doubt_if(r, !target);
            if (target)
                access_transfer(s, item->value, target->value, item->role == ROLE_MOVE);
        } else if (item->role == ROLE_READ && item->option) {
            access_read(s, item->value);
        } else {
            role_judge(s, item->role, item->value);
        }
    }
    /* With no operand, a recursive reader starts from its folder. ripgrep and its like prefer a
     * pipe. */
    bool reads = u->row->operands && strstr(u->row->operands, "read");
    bool reads_pipe = s->traits & TRAIT_VISIBLE && s->piped && !last_with(u, ROLE_READ, false);
    if (reads && s->traits & TRAIT_RECURSIVE && !last_with(u, ROLE_READ, true) && !reads_pipe)
        access_read(s, (argument){.text = "."});
    if (s->traits & TRAIT_GIT && u->row->operands && strstr(u->row->operands, "stage") &&
        !last_with(u, ROLE_STAGE, true) && s->folder) {
        const char *root = git_root(git_find(r, s->folder));
        judge_stage(s, (argument){.text = root ? root : "."});
    }
    judge_folder(s, u);
}
