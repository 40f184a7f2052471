/* The log's entries, and what they teach. */
#ifndef SAYSO_APPROVAL_LOG_ENTRIES_H
#define SAYSO_APPROVAL_LOG_ENTRIES_H

#include "approval/log/store.h"
#include "approval/verdict.h"

typedef struct {
    const char *source;
    const tool_call *call;
    const review_verdict *verdict;
    double milliseconds;
    const char *policy_version;
} log_entry;

/* Only the newest `most_kept` stay. */
int entries_add(store *place, const log_entry *entry, size_t most_kept);

/* The call has run. If its latest verdict in that session was ask, the person let it, and with
 * `remember` that holds for the session. */
int entries_mark_ran(store *place, const tool_call *call, bool remember);

#endif
