#include <fnmatch.h>
#include <string.h>

#include "approval/effects/access.h"
#include "approval/effects/places.h"
#include "approval/effects/special.h"
#include "approval/effects/walk.h"
#include "approval/effects/wildcards.h"

enum { MAX_NAMES = 32 };

static const char FLAGS[] =
    "-a|-and|-true|-false|-empty|-readable|-writable|-executable|-prune|-quit|"
    "-depth|-xdev|-mount|-nouser|-nogroup|-daystart|-noleaf|(|)";
static const char TESTS[] =
    "-type|-xtype|-path|-ipath|-wholename|-regex|-iregex|-regextype|-lname|"
    "-m[ai][xn]depth|-[acm]time|-[acm]min|-newer*|-[ac]newer|-size|-perm|-user|"
    "-group|-uid|-gid|-links|-inum|-samefile|-fstype|-name|-iname";

/* What is known, at some point of the expression, about the files that get that far. */
typedef struct {
    scope scope; /* its `only` wildcards are the names that were asked for */
    arguments roots;
    bool names_narrow, files_only, tested, follows;
} search;

typedef struct {
    const search *search;
    arguments files;
    bool has_folders, has_odd_names;
} listing;

static bool may_pass(const listing *l, const char *path) {
    const strings *names = &l->search->scope.only;
    for (size_t i = 0; i < names->count; i++)
        if (fnmatch(names->items[i], path_name(path), FNM_CASEFOLD) == 0)
            return true;
    return names->count == 0 || !l->search->names_narrow;
}

static bool list_entry(const scope *s, const walk_entry *entry, void *context) {
    listing *l = context;
    bool passes = may_pass(l, entry->path) &&
                  !(l->search->files_only && (entry->is_folder || entry->is_link));
    l->has_odd_names |= passes && strpbrk(entry->path, " \t\n'\"\\");
    l->has_folders |= passes && entry->is_folder;
    if (passes && (entry->is_link || entry->is_secret))
        arena_push(s->review->memory, &l->files,
                   (argument){.text = copy_of(s->review, text_of(entry->path)), .many = true});
    return true;
}

static bool finds_generated(const search *f) {
    bool generated = f->names_narrow && f->scope.only.count > 0;
    for (size_t i = 0; i < f->scope.only.count; i++)
        generated &=
            path_is(f->scope.review, path_join(f->scope.review, "/", f->scope.only.items[i]),
                    PLACE_GENERATED);
    return generated;
}

/* Links and secrets are listed one by one, and one word for each root stands for the rest. */
static listing list_files(const search *f) {
    review *r = f->scope.review;
    listing l = {.search = f};
    access_note_listing(r);
    doubt_if(r, f->follows);
    for (size_t i = 0; i < f->roots.count; i++) {
        argument root = f->roots.items[i];
        place p;
        l.has_odd_names |= strpbrk(root.text, " \t\n'\"\\") != NULL;
        bool known = !root.computed && place_find(&p, &f->scope, root.text, true);
        doubt_if(r, !known || !p.inside);
        /* With no test, it finds the root itself. */
        if (!known || !S_ISDIR(p.status.st_mode) || !f->tested) {
            root.many = true;
            arena_push(r->memory, &l.files, root);
        }
        if (!known || !S_ISDIR(p.status.st_mode))
            continue;
        l.has_folders |= !f->files_only && may_pass(&l, path_join(r, "/", root.text));
        if (p.inside)
            walk(&(scope){.review = r}, p.real, list_entry, &l);
        found_kind kind = p.inside && finds_generated(f) ? FOUND_GENERATED
                          : l.has_folders                ? FOUND_ANYTHING
                                                         : FOUND_FILES;
        arena_push(r->memory, &l.files,
                   (argument){.text = root.text, .computed = true, .many = true, .found = kind});
    }
    return l;
}

/* Returns the position of the word that ends the command. */
static size_t review_exec(const search *f, arguments words, size_t start) {
    size_t end = start + 1;
    while (
        end < words.count && strcmp(words.items[end].text, ";") != 0 &&
        (strcmp(words.items[end].text, "+") != 0 || strcmp(words.items[end - 1].text, "{}") != 0))
        end++;
    arguments command = {.items = words.items + start + 1, .count = end - start - 1};
    scope s = {.review = f->scope.review, .traits = f->scope.traits};
    if (!is_one_of(words.items[start].text, "*dir"))
        s.folder = f->scope.folder;
    /* A word that is not known could be the semicolon. */
    for (size_t i = 0; i < command.count; i++)
        doubt_if(s.review, command.items[i].computed);
    doubt_if(s.review, command.count == 0 || !s.folder);
    if (command.count > 0)
        command_review_with(&s, command, "{}", list_files(f).files);
    return end;
}

static void review_delete(const search *f) {
    scope s = {.review = f->scope.review, .folder = f->scope.folder, .traits = TRAIT_RECURSIVE};
    arguments files = list_files(f).files;
    for (size_t i = 0; i < files.count; i++)
        access_change(&s, files.items[i], CHANGE_DELETE);
}

static bool is_at(arguments words, size_t position, const char *alternatives) {
    return position < words.count && is_one_of(words.items[position].text, alternatives);
}

static void note_test(search *f, arguments words, size_t at) {
    argument value = words.items[at + 1];
    bool negated = is_at(words, at - 1, "!|-not");
    doubt_if(f->scope.review, value.many);
    f->tested |= !is_at(words, at, "-m[ai][xn]depth|-regextype");
    f->files_only |=
        !negated && f->names_narrow && is_at(words, at, "-type") && strcmp(value.text, "f") == 0;
    if (negated || !is_at(words, at, "-name|-iname"))
        return;
    if (value.computed || f->scope.only.count == MAX_NAMES ||
        strlen(value.text) > MAX_WILDCARD_BYTES)
        f->names_narrow = false;
    else
        arena_push(f->scope.review->memory, &f->scope.only, value.text);
}

static size_t take_roots(search *f, arguments words) {
    size_t at = 0;
    for (; is_at(words, at, "-[HLP]"); at++)
        f->follows |= !is_at(words, at, "-P");
    for (; at < words.count && !is_at(words, at, "-?*|(|!"); at++) {
        doubt_if(f->scope.review, words.items[at].may_be_option);
        arena_push(f->scope.review->memory, &f->roots, words.items[at]);
    }
    if (f->roots.count == 0)
        arena_push(f->scope.review->memory, &f->roots, (argument){.text = "."});
    return at;
}

void special_find(const scope *s, arguments words, file_lists *lists) {
    review *r = s->review;
    search f = {.scope = {.review = r, .folder = s->folder, .traits = s->traits & TRAIT_ELEVATES},
                .names_narrow = true};
    bool prints_names = true;
    size_t actions = 0;
    for (size_t i = take_roots(&f, words); i < words.count; i++) {
        doubt_if(r, words.items[i].computed || words.items[i].many);
        bool acts = is_at(words, i, "-exec|-execdir|-ok|-okdir|-delete");
        if (acts && actions++ > 0 &&
            !afford(r, &r->repeat_budget, words.count * sizeof(argument))) {
            hazard(r, RISK_HIGH, "Has too many actions to follow.");
            return;
        }
        if (acts && is_at(words, i, "-delete")) {
            review_delete(&f);
        } else if (acts) {
            i = review_exec(&f, words, i);
        } else if (is_at(words, i, "-o|-or|,")) {
            /* Only a choice between names still narrows the search to those names. */
            f.names_narrow &= is_at(words, i - 2, "-name|-iname") &&
                              !is_at(words, i - 3, "!|-not") &&
                              is_at(words, i + 1, "-name|-iname") && !is_at(words, i, ",");
            f.files_only = false;
        } else if (is_at(words, i, "!|-not")) {
            f.names_narrow &= is_at(words, i + 1, TESTS) || is_at(words, i + 1, "-empty");
        } else if (i + 1 < words.count && is_at(words, i, TESTS)) {
            note_test(&f, words, i++);
        } else if (i + 1 < words.count && is_at(words, i, "-fprint|-fprint0|-fprintf|-fls")) {
            doubt(r);
            access_change(&f.scope, words.items[++i], CHANGE_OVERWRITE);
        } else if (i + 1 < words.count && is_at(words, i, "-printf")) {
            prints_names = false;
            doubt_if(r, words.items[++i].many);
        } else {
            bool prints = is_at(words, i, "-print|-print0");
            f.tested |= is_at(words, i, "-empty");
            prints_names &= prints ? i + 1 == words.count : !is_at(words, i, "-ls");
            doubt_if(r, !prints && !is_at(words, i, "-ls") && !is_at(words, i, FLAGS));
        }
    }
    if (lists && lists->wanted && prints_names && actions == 0) {
        listing l = list_files(&f);
        lists->output = l.has_odd_names ? (arguments){0} : l.files;
    }
}
