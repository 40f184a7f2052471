/* How the end of a library call is shown: as JSON, or as text for a person. */
#ifndef SAYSO_CLI_VIEW_H
#define SAYSO_CLI_VIEW_H

#include <jansson.h>
#include <stdbool.h>

#include "sayso.h"

/* The thread's latest failure: an unavailable outcome, or {"status":"error","message"}. */
json_t *view_failure_json(int status);

/* Shows a failure on standard error, and an unavailable one as JSON too if that is wanted. */
int view_failure(int status, bool as_json);

/* view_failure, for an earlier refusal. */
int view_unavailable(const char *reason, const char *guidance, bool as_json);

/* A string as it is, and anything else as JSON, safe for a terminal. */
void view_entry(const json_t *entry);

/* Answers as JSON or as probability bars, or else the failure. Returns `status`. */
int view_outcome(int status, const sayso_outcome *outcome, bool as_json);

#endif
