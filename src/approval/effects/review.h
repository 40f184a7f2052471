/* The state of one review, and the notes that make up its verdict. */
#ifndef SAYSO_APPROVAL_EFFECTS_REVIEW_H
#define SAYSO_APPROVAL_EFFECTS_REVIEW_H

#include "approval/effects/effects.h"
#include "base/text.h"

enum { MAX_FINDINGS = 16 };

/* Work is counted and not timed, so that a call always gets the same answer. */
enum {
    DISK_BUDGET = 12000,     /* a folder entry costs 1 */
    FOLDER_COST = 12,        /* opening a folder, or looking closely at one file */
    REPEAT_BUDGET = 1 << 18, /* bytes that loops, branches, braces and variables may add */
    WORD_BUDGET = 30000,     /* words and option letters, again for each wrapper that they are in */
};

typedef struct {
    const char **items;
    size_t count, capacity;
} strings;

typedef enum { NOT_FOUND, FOUND_FILES, FOUND_ANYTHING, FOUND_GENERATED } found_kind;

/* A word of a command after expansion, or a tool's argument. */
typedef struct {
    const char *text;
    bool computed;      /* the value is not known, and `text` is as written */
    bool may_be_option; /* computed, and may start with a dash */
    bool many;          /* one of several words, whose number or order is not certain */
    found_kind found;   /* stands for what `find` gives below `text`, less links and secrets */
    bool stream;        /* <(...) */
    bool secret;        /* holds a secret variable's value */
    const char *all_of; /* the folder, when the word was a bare wildcard in it */
} argument;

typedef struct {
    argument *items;
    size_t count, capacity;
} arguments;

typedef struct {
    const char *path;
    bool moved_here;
} change;

typedef struct {
    arena *memory;
    const effects_extension *extension;
    const char *home, *workspace; /* resolved; NULL when there is none */
    bool workspace_is_git;
    strings settings; /* the agents' and sayso's, where variables have moved them */

    effects_finding findings[MAX_FINDINGS];
    size_t finding_count, doubts;
    bool catastrophic, reads_secret, uses_network;

    long disk_budget, repeat_budget, word_budget;
    int depth;
    size_t paths_resolved;
    struct place_lists *lists;
    struct repository *repository; /* the latest that was looked for */

    /* The disk is read before the line runs, so a line must not depend on its own changes. */
    size_t commands_seen, command, globbing_command, changing_command;
    bool changes_ignore_rules, uses_ignore_rules;
    struct {
        change *items;
        size_t count, capacity;
    } changes;
} review;

/* What a program's row and options say about the way it works. */
typedef enum {
    TRAIT_RECURSIVE = 1 << 0,
    TRAIT_FOLLOWS = 1 << 1, /* goes through symbolic links below a folder */
    TRAIT_VISIBLE = 1 << 2, /* skips hidden files and what git ignores, unless: */
    TRAIT_HIDDEN = 1 << 3,
    TRAIT_UNIGNORED = 1 << 4,
    TRAIT_APPENDS = 1 << 5,  /* what it writes is added to the end */
    TRAIT_REWRITES = 1 << 6, /* what it reads is changed in place */
    TRAIT_PLAIN = 1 << 7,    /* no word can make it do more */
    TRAIT_ORDERED = 1 << 8,  /* options end at the first operand */
    TRAIT_FEEDS = 1 << 9,    /* its input becomes the operands of its command */
    TRAIT_ELEVATES = 1 << 10,
    TRAIT_NETWORK = 1 << 11,
    TRAIT_LOCAL = 1 << 12,     /* changes the folder that it runs in */
    TRAIT_GIT = 1 << 13,       /* obeys the repository's configuration */
    TRAIT_HOOKS = 1 << 14,     /* runs the repository's hooks */
    TRAIT_DIFFS = 1 << 15,     /* shows changed tracked files */
    TRAIT_HISTORY = 1 << 16,   /* shows any tracked file */
    TRAIT_SEARCHES = 1 << 17,  /* searches tracked files */
    TRAIT_DELEGATES = 1 << 18, /* PROGRAM SUBCOMMAND runs the program PROGRAM-SUBCOMMAND */
    TRAIT_SETTINGS = 1 << 19,  /* shows git's configuration */
} trait;

/* Where and how one program runs. */
typedef struct {
    review *review;
    const char *folder;  /* resolved; NULL when it is not known */
    const char *logical; /* the folder as the shell knows it, if that may differ */
    unsigned traits;
    bool piped;                             /* its input comes straight from a pipe */
    strings only, skipped, skipped_folders; /* wildcards that narrow a recursive read */
} scope;

/* Something was not understood, so the call is not harmless. */
void doubt(review *r);
void doubt_if(review *r, bool condition);

PRINTF_LIKE(3) void hazard(review *r, risk_level risk, const char *format, ...);
#define catastrophe(r, ...) ((r)->catastrophic = true, hazard(r, RISK_CRITICAL, __VA_ARGS__))

/* The caller's text, made fit for a sentence: short, and with nothing that a terminal obeys. */
const char *shown(const review *r, const char *untrusted);

/* Takes `cost` from a budget. When that is spent, it notes a doubt and returns false. */
bool afford(review *r, long *budget, size_t cost);

/* The same for words, where running out is a finding. */
bool afford_words(review *r, size_t count);

const char *copy_of(const review *r, text piece);

#endif
