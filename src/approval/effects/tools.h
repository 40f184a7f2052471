/* The agents' own tools: their names and arguments. */
#ifndef SAYSO_APPROVAL_EFFECTS_TOOLS_H
#define SAYSO_APPROVAL_EFFECTS_TOOLS_H

#include "approval/effects/review.h"

void tools_review(const scope *start, const char *tool, const json_t *members);

#endif
