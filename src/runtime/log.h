/* The debug record of a decision: hashes, counts and fixed words, and nobody's text. */
#ifndef SAYSO_RUNTIME_LOG_H
#define SAYSO_RUNTIME_LOG_H

#include "runtime/call.h"
#include "runtime/outcome.h"

/* Does nothing unless the runtime has a log. It leaves the latest failure as it was. */
void log_decision(runtime_call *call, const sayso_outcome *outcome, int status, double start_ms);

#endif
