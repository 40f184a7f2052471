/* The life of a decision: the contract, selection, admission, the provider, then validation. */
#ifndef SAYSO_RUNTIME_DECIDE_H
#define SAYSO_RUNTIME_DECIDE_H

#include "base/text.h"

/* sayso_decide, with `limit_ms`, which is not capped, in place of the options' unless it is 0. */
int decide_within(sayso_outcome **out, sayso_runtime *runtime, text request,
                  const sayso_call_options *options, double limit_ms);

#endif
