/* The calling program's own members of the chain, and its source of history. */
#ifndef SAYSO_APPROVAL_CALLBACK_H
#define SAYSO_APPROVAL_CALLBACK_H

#include "approval/policy.h"
#include "approval/request.h"

/* Cannot fail: a failure is a denial or an abstention, with `failure` set. */
opinion callback_review(bool *remember, const chain_member *member, review_request *request);

int callback_history(conversation *out, sayso_callback *history, void *context,
                     review_request *request);

#endif
