/* Follows a command line through its lists, branches and loops, with the folder and the variables
 * that each command could have. */
#ifndef SAYSO_APPROVAL_EFFECTS_FLOW_H
#define SAYSO_APPROVAL_EFFECTS_FLOW_H

#include "approval/effects/review.h"

void flow_review(const scope *s, text line);

#endif
