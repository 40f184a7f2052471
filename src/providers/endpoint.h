/* One JSON exchange with a provider's server, and what each HTTP failure means. */
#ifndef SAYSO_PROVIDERS_ENDPOINT_H
#define SAYSO_PROVIDERS_ENDPOINT_H

#include "config/server.h"

typedef struct {
    const server_settings *server;
    http_pool *connections;
    const char *url;
    size_t max_reply_bytes;
    const stop_signal *stop;
} endpoint;

/* Takes `body`. On success the caller releases `*reply`, which is an object. It never tries again,
 * and never reads an error's body, which may echo the evidence or the key. */
int endpoint_post(json_t **reply, const endpoint *target, json_t *body);

#endif
