/* Reviews one program and its arguments. */
#ifndef SAYSO_APPROVAL_EFFECTS_COMMAND_H
#define SAYSO_APPROVAL_EFFECTS_COMMAND_H

#include "approval/effects/review.h"

/* The names of files that go through a pipe. An empty list means that they are not known. */
typedef struct {
    arguments input, output;
    bool piped;  /* there is a command before this one */
    bool wanted; /* the next command would use `output` */
} file_lists;

/* `lists` may be NULL. */
void command_review(const scope *outer, arguments words, file_lists *lists);

/* Reviews a command that is given `files`: in place of `placeholder`, or last if that is NULL. */
void command_review_with(const scope *outer, arguments words, const char *placeholder,
                         arguments files);

/* The text will be printed or stored. */
void command_note_text(review *r, argument value);

#endif
