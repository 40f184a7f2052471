/* Judges each word of a command by the role that the table gives it. */
#ifndef SAYSO_APPROVAL_EFFECTS_ROLES_H
#define SAYSO_APPROVAL_EFFECTS_ROLES_H

#include "approval/effects/usage.h"

/* Also moves and narrows the scope, as the options say. */
void roles_apply(scope *s, const usage *u);

void role_judge(const scope *s, role kind, argument word);

/* Adds a wildcard in the role `only`, `skip` or `skip-folder`. */
void roles_narrow(scope *s, role kind, argument wildcard);

#endif
