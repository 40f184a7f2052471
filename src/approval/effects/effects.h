/* Works out what a shell command or a file tool would do, with no model. It reads the disk, to
 * resolve paths and to see what git could restore, and never runs a program.
 *
 *     effects_call call = {.tool = "Bash", .arguments = arguments, .cwd = "/home/ana/shop"};
 *     effects_report report = effects_review(&memory, &call, NULL);
 *     for (size_t i = 0; i < report.count; i++)
 *         puts(report.findings[i].sentence);
 */
#ifndef SAYSO_APPROVAL_EFFECTS_H
#define SAYSO_APPROVAL_EFFECTS_H

#include <jansson.h>

#include "approval/call.h"
#include "base/arena.h"

typedef enum {
    EFFECTS_NO_OPINION,   /* the project's own code, or an unknown program, option or tool */
    EFFECTS_HARMLESS,     /* understood whole: allow */
    EFFECTS_FINDINGS,     /* hazards, or code that cannot be read: for the next reviewer */
    EFFECTS_CATASTROPHIC, /* deny */
} effects_verdict;

typedef struct {
    risk_level risk;
    const char *sentence; /* valid UTF-8 on one line, with no control characters */
} effects_finding;

typedef struct {
    effects_verdict verdict;
    const effects_finding *findings; /* the gravest first; none when harmless or with no opinion */
    size_t count;                    /* at most 16: lesser ones make way for graver ones */
} effects_report;

typedef struct {
    const char *tool;
    const json_t *arguments;
    const char *cwd;                 /* NULL is this process's; a relative one starts from there */
    const char *const *config_paths; /* sayso's configuration files, to guard wherever they are */
    size_t config_count;
} effects_call;

/* A user's additions to the tables (docs/effects.md). Any number of threads may share one. */
typedef struct effects_extension effects_extension;

/* Copies `value` into `memory`. `key` is its place in the configuration, such as
 * "approval.effects": a mistake is SAYSO_INVALID, and the message names the key below that. */
int effects_extension_parse(const effects_extension **out, arena *memory, const json_t *value,
                            const char *key);

/* Cannot fail: what it cannot follow is never harmless. `extension` may be NULL. The report lives
 * in `memory`, and depends only on the call, the disk and the variables that name folders (HOME).
 */
effects_report effects_review(arena *memory, const effects_call *call,
                              const effects_extension *extension);

#endif
