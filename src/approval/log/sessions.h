/* What is remembered of sessions: a person's approvals, and each turn's recent denials. */
#ifndef SAYSO_APPROVAL_LOG_SESSIONS_H
#define SAYSO_APPROVAL_LOG_SESSIONS_H

#include "approval/call.h"
#include "approval/log/store.h"

/* A new string: the SHA-256 of `parts` with its keys sorted. It takes `parts`. */
json_t *session_digest(json_t *parts);

/* A new string that stands for the session, the tool, all of the arguments, the folder and the
 * policy's version. */
json_t *session_approval_key(const tool_call *call, const char *version);

int session_is_approved(bool *out, store *place, const tool_call *call, const char *version);
int session_approve(store *place, const tool_call *call, const char *version);
int session_approve_key(store *place, const char *key);

/* Counts a reviewer's allow or denial. If that trips the breaker, `*trip` says how, and the count
 * starts afresh. `turn` may be NULL. */
int session_count(const char **trip, store *place, const char *session, const char *turn,
                  bool is_denial);

#endif
