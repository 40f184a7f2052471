/* What no model's answer can get around. */
#ifndef SAYSO_APPROVAL_MODEL_VERDICT_H
#define SAYSO_APPROVAL_MODEL_VERDICT_H

#include "approval/model/reviewer.h"

/* Turns an allow that `prompt` cannot support into ask. */
void verdict_limit(opinion *said, const model_prompt *prompt);

/* For a rationale: on one line, with nothing that a terminal would obey, and of bounded length. */
const char *verdict_sentence(arena *memory, text words);

#endif
