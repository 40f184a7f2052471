/* A provider that is a server: where it is, which key goes there, and what it speaks. */
#ifndef SAYSO_CONFIG_SERVER_H
#define SAYSO_CONFIG_SERVER_H

#include "base/http.h"
#include "config/json5.h"

#define API_SYSTEM_ONE "systemone"
#define API_OPENAI_DECISIONS "openai-decisions"
#define API_OPENAI_COMPLETIONS "openai-completions"
#define API_ANTHROPIC_MESSAGES "anthropic-messages"

typedef struct {
    const char *id;
    const json5 *entry;     /* its section of models.providers, or NULL */
    const char *api;        /* as written, or NULL */
    const char *vendor_api; /* NULL unless the provider is a built-in one */
    http_address address;   /* zeroed if it could not be read */
    const char *shown_url;  /* as written, since a variable in it may be a secret */
    bool is_hosted;         /* the address is the vendor's own */
    const char *key;        /* NULL for none */
    const char *key_source;
    json_t *models;       /* id to {id, name, capabilities, api}; only `id` is always there */
    json_t *elsewhere;    /* its keys are the models that have another baseUrl */
    json_t *extra_body;   /* for chat requests; may be NULL */
    bool rotates;         /* a chat model sees the options in every cyclic order */
    const failure *fault; /* why it cannot be called, or NULL */
} server_settings;

/* The ids of the providers that need no configuration, then NULL. */
const char *server_built_in(size_t index);

/* From its section of models.providers, its plugin's `config` and the whole document, each of which
 * may be NULL. `*out` is NULL if they describe no server. Release it with server_free, even after a
 * failure. */
int server_read(server_settings **out, arena *memory, const char *id, const json5 *entry,
                const json5 *plugin, const json5 *document);

/* SAYSO_UNAVAILABLE if the settings rule out a call to that model. */
int server_check(const server_settings *server, const char *model);

/* Whether calls to the two would be the same. Each may be NULL. */
bool server_equal(const server_settings *a, const server_settings *b);

/* Adds the settings to `object`, with the key masked. */
void server_describe(json_t *object, const server_settings *server);

void server_free(server_settings *server);

#endif
