/* The life of a decision: the contract, the provider, the deadline, then validation. */
#ifndef SAYSO_RUNTIME_DECIDE_H
#define SAYSO_RUNTIME_DECIDE_H

#include "runtime/call.h"

/* sayso_decide, on a call that has begun, with a time limit that is not capped. */
int decide_within(sayso_outcome **out, runtime_call *call, text request, double timeout_ms);

#endif
