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
    const char *key_header;     /* the header for the key; NULL to send it as a bearer token */
    const char *version_header; /* a whole line that its API demands, or NULL */
    bool *is_transient;         /* told whether another try may cure a failure; may be NULL */
} endpoint;

/* Takes `body`. On success the caller releases `*reply`, which is an object. Only libcurl tries
 * again, if a kept connection dies with no reply. An error's body is never read, since it may echo
 * the evidence or the key. */
int endpoint_post(json_t **reply, const endpoint *target, json_t *body);

/* Copies `extra`, which may be NULL, into a chat request. Null takes a field out. What the model is
 * and what it reads are never replaced. */
void endpoint_extend_body(json_t *body, json_t *extra);

#endif
