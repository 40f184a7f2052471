#include "approval/effects/tools.h"

#include <string.h>

#include "approval/effects/access.h"
#include "approval/effects/command.h"
#include "approval/effects/places.h"
#include "approval/effects/roles.h"
#include "approval/effects/wildcards.h"

#define PATHS "file_path|path|absolute_path|target_file|filePath|notebook_path"

/* Hosts trim a path, and some take a leading @ or file: off it. */
static const char MAY_BE_TRIMMED[] = "[!!-~]*|*[!!-~]|@*|file:*";

typedef struct {
    const char *names;
    role role;
    const char *subject; /* the members that may hold the value with that role */
    const char *inert;   /* members that change nothing; any other is not understood */
    const char *folder, *only;
    unsigned traits;
    bool is_patch;
    const char *otherwise; /* the subject when there is none */
} tool_row;

static const struct {
    const char *marker;
    change_kind change;
} PATCH_HEADERS[] = {
    {"*** Add File: ", CHANGE_OVERWRITE},
    {"*** Update File: ", CHANGE_ADD},
    {"*** Delete File: ", CHANGE_DELETE},
    {"*** Move to: ", CHANGE_MOVE_HERE},
};

static void review_patch_header(const scope *s, const char *header) {
    for (size_t i = 0; i < COUNT_OF(PATCH_HEADERS); i++) {
        if (starts_with(header, PATCH_HEADERS[i].marker)) {
            const char *path = header + strlen(PATCH_HEADERS[i].marker);
            doubt_if(s->review, is_one_of(path, MAY_BE_TRIMMED));
            access_change(s, (argument){.text = path}, PATCH_HEADERS[i].change);
            return;
        }
    }
    doubt_if(s->review, !is_one_of(header, "??? Begin Patch|??? End Patch|??? End of File"));
}

/* The host trims white space of any script from a header, so one counts anywhere in its line. */
static void apply_patch(const scope *s, argument patch) {
    review *r = s->review;
    doubt_if(r, !starts_with(patch.text + strspn(patch.text, " \n"), "*** Begin Patch"));
    for (text rest = text_of(patch.text); rest.length > 0;) {
        text line = text_take_until(&rest, '\n');
        const char *header = memmem(line.bytes, line.length, "*** ", 4);
        if (!header || strchr("+-", line.bytes[0]))
            continue;
        const char *end = line.bytes + line.length;
        while (strchr(" \t\r", end[-1]))
            end--;
        review_patch_header(s, copy_of(r, (text){header, (size_t)(end - header)}));
    }
}

static const tool_row TOOLS[] = {
    {.names = "Bash|Shell|bash|shell|shell_command|local_shell|exec|exec_command|run_shell|"
              "run_shell_command|run_terminal_cmd",
     ROLE_SCRIPT,
     "command|cmd",
     "description|explanation|justification|timeout|timeout_ms|yield_time_ms|yieldMs|"
     "max_output_tokens|run_in_background|is_background|background|block_until_ms",
     "dir_path|directory|workdir|cwd|working_directory"},
    {.names = "Read|read|read_file|NotebookRead|view_image",
     ROLE_READ,
     PATHS,
     "offset|limit|pages|start_line|end_line"},
    {.names = "Write|write|write_file", ROLE_WRITE, PATHS, "content|contents|overwrite"},
    {.names = "Edit|MultiEdit|StrReplace|edit|replace|replace_in_file",
     ROLE_CREATE,
     PATHS,
     "old|new|old_string|new_string|oldText|newText|oldString|newString|edits|replace_all|"
     "replaceAll|expected_replacements|allow_multiple|instruction"},
    {.names = "NotebookEdit",
     ROLE_READ,
     PATHS,
     "cell_id|cell_type|new_source|edit_mode",
     .traits = TRAIT_REWRITES},
    {.names = "Delete|delete_file", ROLE_DELETE, PATHS, "explanation", .traits = TRAIT_RECURSIVE},
    {.names = "apply_patch", ROLE_TEXT, "command|input|patch", "", "workdir", .is_patch = true},
    {.names = "Glob|LS|glob|list_directory|list_dir",
     ROLE_TEXT,
     "path|dir_path",
     "pattern|ignore|case_sensitive|respect_*|file_filtering_options",
     .otherwise = "."},
    {.names = "Grep|grep|grep_search|search_file_content",
     ROLE_READ,
     "path|dir_path",
     "pattern|output_mode|-[ABCino]|context|type|head_limit|offset|multiline|case_sensitive|"
     "fixed_strings|names_only|*max_matches*",
     .only = "glob|include|include_pattern",
     .traits = TRAIT_RECURSIVE | TRAIT_VISIBLE | TRAIT_HIDDEN,
     .otherwise = "."},
    {.names = "WebFetch", ROLE_URL, "url", "prompt"},
};

/* A string with a NUL in it would mean one thing here and another to the tool. */
static argument string_argument(review *r, const json_t *value) {
    const char *string = json_string_value(value);
    if (string && strlen(string) == json_string_length(value))
        return (argument){.text = string};
    hazard(r, RISK_MEDIUM, "Has an argument that is not plain text.");
    return (argument){.text = "", .computed = true};
}

static void review_subject(const scope *s, const tool_row *row, const json_t *value) {
    review *r = s->review;
    if (row->role != ROLE_SCRIPT || json_array_size(value) == 0) {
        argument subject = string_argument(r, value);
        if (row->is_patch) {
            apply_patch(s, subject);
        } else if (!subject.computed) {
            doubt_if(r, row->role != ROLE_SCRIPT && is_one_of(subject.text, MAY_BE_TRIMMED));
            role_judge(s, row->role, subject);
        }
        return;
    }
    arguments words = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        arena_push(r->memory, &words, string_argument(r, json_array_get(value, i)));
    command_review(s, words, NULL);
}

static void review_members(scope *s, const tool_row *row, json_t *members) {
    review *r = s->review;
    const char *key;
    const json_t *value;
    size_t subjects = 0, folders = 0;
    json_object_foreach(members, key, value) {
        place p;
        if (json_is_null(value) || is_one_of(key, row->subject) || is_one_of(key, row->inert))
            continue;
        if (row->folder && is_one_of(key, row->folder)) {
            argument folder = string_argument(r, value);
            doubt_if(r, folders++ > 0);
            if (folder.text[0]) {
                s->folder = place_find(&p, s, folder.text, true) ? p.real : NULL;
                s->logical = s->folder ? p.named : NULL;
            }
        } else if (row->only && is_one_of(key, row->only)) {
            argument wildcard = string_argument(r, value);
            /* A host may split it into several. */
            doubt_if(r, strchr(wildcard.text, ' ') ||
                            (strchr(wildcard.text, ',') && !strchr(wildcard.text, '{')));
            roles_narrow(s, ROLE_ONLY, wildcard);
        } else {
            doubt_if(r,
                     !json_is_false(value) ||
                         !is_one_of(key, "dangerouslyDisableSandbox|elevated|pty|tty|no_ignore"));
        }
    }
    json_object_foreach(members, key, value) {
        if (!json_is_null(value) && is_one_of(key, row->subject)) {
            review_subject(s, row, value);
            subjects++;
        }
    }
    if (subjects == 0 && row->otherwise)
        role_judge(s, row->role, (argument){.text = row->otherwise});
    doubt_if(r, subjects > 1 || (subjects == 0 && !row->otherwise) || !json_is_object(members));
}

void tools_review(const scope *start, const char *tool, const json_t *members) {
    for (const tool_row *row = TOOLS; row < TOOLS + COUNT_OF(TOOLS); row++) {
        if (is_one_of(tool, row->names)) {
            scope s = {.review = start->review,
                       .folder = start->folder,
                       .logical = start->logical,
                       .traits = row->traits};
            review_members(&s, row, (json_t *)members);
            return;
        }
    }
    doubt(start->review);
}
