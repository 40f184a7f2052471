/* An application's provider, behind the interface that the built-in ones have. */
#ifndef SAYSO_PROVIDERS_REGISTERED_H
#define SAYSO_PROVIDERS_REGISTERED_H

#include "providers/provider.h"

int registered_provider_new(provider **out, const sayso_provider *given);

#endif
