/* Judges each thing that can be done to a file. Shell commands and file tools share it. */
#ifndef SAYSO_APPROVAL_EFFECTS_ACCESS_H
#define SAYSO_APPROVAL_EFFECTS_ACCESS_H

#include "approval/effects/review.h"

typedef enum {
    CHANGE_ADD,     /* creates or appends, or makes an edit whose call records the old text */
    CHANGE_REWRITE, /* changes the content in place */
    CHANGE_OVERWRITE,
    CHANGE_DELETE,
    CHANGE_MOVE_AWAY,
    CHANGE_MOVE_HERE,
    CHANGE_ALTER, /* the mode or the owner */
} change_kind;

/* The file's content is shown or used. In a recursive scope, so is all that is below it. */
void access_read(const scope *s, argument path);
/* Like a read, for a program that is not known to show what it reads: a secret is only a doubt. */
void access_take_in(const scope *s, argument path);
void access_send(const scope *s, argument path);
/* The word is given to a program that may do anything with it. */
void access_mention(const scope *s, argument word);

void access_change(const scope *s, argument path, change_kind kind);
/* A copy or a move, to a file or into a folder. */
void access_transfer(const scope *s, argument source, argument target, bool moves);

/* A wildcard, or `find`, was matched against the disk. */
void access_note_listing(review *r);

#endif
