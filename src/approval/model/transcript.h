/* The part of a conversation that a model is shown. */
#ifndef SAYSO_APPROVAL_MODEL_TRANSCRIPT_H
#define SAYSO_APPROVAL_MODEL_TRANSCRIPT_H

#include "approval/model/reviewer.h"

typedef struct {
    text lines; /* one for each message, oldest first, and one for each gap */
    bool has_user_text, lacks_user_text;
} transcript;

transcript transcript_select(arena *memory, const model_reviewer *reviewer,
                             const conversation *whole);

#endif
