/* Models behind a server, in any of the dialects. */
#ifndef SAYSO_PROVIDERS_REMOTE_H
#define SAYSO_PROVIDERS_REMOTE_H

#include "config/server.h"
#include "providers/provider.h"

/* It borrows all three, and has nothing to free. */
provider *remote_provider_new(arena *memory, const server_settings *server, http_pool *connections);

#endif
