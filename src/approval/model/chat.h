/* A review by a model that writes its verdict. */
#ifndef SAYSO_APPROVAL_MODEL_CHAT_H
#define SAYSO_APPROVAL_MODEL_CHAT_H

#include "approval/model/reviewer.h"
#include "runtime/call.h"

/* `route` has found a provider that can complete. All tries share `limit_ms`. */
int chat_review(opinion *out, arena *memory, runtime_call *route, const model_reviewer *reviewer,
                const model_prompt *prompt, double limit_ms);

#endif
