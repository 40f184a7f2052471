/* A review by a decision model: it answers typed questions, and the policy is in our code. */
#ifndef SAYSO_APPROVAL_MODEL_QUESTIONS_H
#define SAYSO_APPROVAL_MODEL_QUESTIONS_H

#include "approval/model/reviewer.h"

typedef struct {
    arena *memory;
    const model_reviewer *reviewer;
    const tool_call *call;
    const model_prompt *prompt;
} review_case;

typedef struct {
    /* A new {state, questions}. */
    json_t *(*write)(const review_case *subject);
    int (*read)(opinion *out, const review_case *subject, const sayso_outcome *answers);
} questionnaire;

/* For models that can weigh a call against a conversation, and for the small local ones. */
extern const questionnaire full_questionnaire, brief_questionnaire;

#endif
