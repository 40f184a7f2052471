/* What reviews share, and the way through one: rules, the session, the chain, the breaker. */
#ifndef SAYSO_APPROVAL_REVIEWER_H
#define SAYSO_APPROVAL_REVIEWER_H

#include "approval/log/store.h"
#include "approval/policy.h"
#include "approval/request.h"
#include "approval/verdict.h"
#include "runtime/runtime.h"

struct sayso_reviewer {
    arena memory; /* holds the reviewer itself */
    sayso_runtime *runtime;
    shared_settings *held;
    policy policy;
    store store;
    const char *log_as; /* NULL if verdicts are not logged */
    sayso_callback *history;
    void *history_context;
};

/* The verdict lives in the request's memory. */
review_verdict reviewer_judge(sayso_reviewer *reviewer, review_request *request,
                              const model_context *context);

/* Logs the verdict, if the reviewer keeps a log. A failure becomes the verdict's warning. */
void reviewer_record(sayso_reviewer *self, review_request *request, review_verdict *verdict,
                     double milliseconds);

#endif
