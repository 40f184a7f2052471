/* What it means to show or to set a variable. */
#ifndef SAYSO_APPROVAL_EFFECTS_VARIABLES_H
#define SAYSO_APPROVAL_EFFECTS_VARIABLES_H

#include "approval/effects/review.h"

bool variable_is_public(const char *name);
bool variable_is_secret(const char *name);
/* Whether it is the line's own, with no meaning to the shell or to other programs. */
bool variable_is_scratch(const char *name);

/* Judges a variable that other programs, or the shell itself, will see. */
void variable_set(review *r, const char *name, argument value);
/* The same for a NAME=VALUE word. False when the word is not one. */
bool variable_set_from(review *r, argument setting);

#endif
