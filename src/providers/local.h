/* Models that run in this process. */
#ifndef SAYSO_PROVIDERS_LOCAL_H
#define SAYSO_PROVIDERS_LOCAL_H

#include "providers/provider.h"

/* Cheap: a model loads on first use. Zero threads means as many as the process may run. */
int local_provider_new(provider **out, sayso_precision precision, int threads);

#endif
