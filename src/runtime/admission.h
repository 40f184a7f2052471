/* Whether a provider takes another call, and the record of how each one went. */
#ifndef SAYSO_RUNTIME_ADMISSION_H
#define SAYSO_RUNTIME_ADMISSION_H

#include "runtime/call.h"

/* Takes one of the provider's places, and starts the call's time. There is no queue. */
int admission_enter(runtime_call *call, double limit_ms);

/* Ends any decision, admitted or not. It reads the latest failure, or else `result`. */
void admission_leave(runtime_call *call, int status, const json_t *result);

#endif
