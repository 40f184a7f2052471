/* A batch answered by a chat model, one question a request. */
#ifndef SAYSO_PROVIDERS_CHAT_H
#define SAYSO_PROVIDERS_CHAT_H

#include "providers/endpoint.h"
#include "providers/provider.h"

/* The caller releases `*result`, even after a failure. */
int chat_evaluate(json_t **result, const endpoint *target, const batch *request,
                  const provider_call *call);

#endif
