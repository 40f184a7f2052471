#include "providers/remote.h"

#include <string.h>
#include <strings.h>

#include "config/fields.h"
#include "contract/chat.h"
#include "contract/openai_decisions.h"
#include "contract/system_one.h"
#include "providers/chat.h"

enum { MEBIBYTE = 1024 * 1024 };

typedef struct {
    provider interface;
    const server_settings *server;
    http_pool *connections;
} remote_provider;

static int ask_whole(json_t **result, const endpoint *target, const batch *request, json_t *body,
                     int (*read_response)(json_t **, json_t *, const batch *)) {
    json_t *reply;
    TRY(endpoint_post(&reply, target, body));
    int status = read_response(result, reply, request);
    json_decref(reply);
    return status;
}

static int ask_system_one(json_t **result, const endpoint *target, const batch *request,
                          const provider_call *call) {
    json_t *body =
        system_one_write_request(call->memory, request, call->model, target->server->is_hosted);
    return ask_whole(result, target, request, body, system_one_read_response);
}

static int ask_openai(json_t **result, const endpoint *target, const batch *request,
                      const provider_call *call) {
    json_t *body = openai_decisions_write_request(call->memory, request, call->model);
    return ask_whole(result, target, request, body, openai_decisions_read_response);
}

typedef struct {
    const char *name, *route;
    bool base_lacks_version; /* its vendor's SDKs take a base URL without /v1 */
    size_t max_reply_mebibytes;
    const wire_limits *limits;
    int (*ask)(json_t **result, const endpoint *target, const batch *request,
               const provider_call *call); /* NULL if it gives no probabilities */
    const completion_dialect *writer;      /* NULL if it writes no text */
    const char *key_header, *version_header;
} api;

static const api apis[] = {
    {API_SYSTEM_ONE, "/systemone", true, 4, &system_one_limits, .ask = ask_system_one},
    {API_OPENAI_DECISIONS, "/decisions", false, 1, &openai_decisions_limits, .ask = ask_openai},
    {API_OPENAI_COMPLETIONS, "/chat/completions", false, 1, &chat_limits, .ask = chat_evaluate,
     .writer = &openai_completion},
    {API_ANTHROPIC_MESSAGES, "/messages", true, 1, .writer = &anthropic_completion,
     .key_header = "x-api-key", .version_header = "anthropic-version: 2023-06-01"},
};

static const server_settings *server_of(provider *self) {
    return ((remote_provider *)self)->server;
}

/* The model's own, or else the provider's, or else the vendor's. NULL if we speak none of them. */
static const api *api_of(const server_settings *server, const char *model) {
    const json_t *own = json_object_get(json_object_get(server->models, model), "api");
    const char *const names[] = {own ? json_string_value(own) : server->api, server->vendor_api};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t j = 0; names[i] && j < COUNT_OF(apis); j++)
            if (strcmp(apis[j].name, names[i]) == 0)
                return &apis[j];
    return NULL;
}

static bool ends_with(const char *string, const char *ending) {
    size_t length = strlen(string), wanted = strlen(ending);
    return length >= wanted && strcmp(string + length - wanted, ending) == 0;
}

static const char *url_of(arena *memory, const http_address *base, const api *spoken) {
    if (ends_with(base->path, spoken->route))
        return arena_format(memory, "%s%s", base->origin, base->path);
    bool add_version =
        !*base->path || (spoken->base_lacks_version && !ends_with(base->path, "/v1"));
    return arena_format(memory, "%s%s%s%s", base->origin, base->path, add_version ? "/v1" : "",
                        spoken->route);
}

static int check_ready(provider *self, const char *model) {
    const server_settings *server = server_of(self);
    const api *spoken = api_of(server, model);
    if (spoken && !spoken->ask)
        return error_unavailable(
            REASON_NOT_CONFIGURED,
            "The api of models.providers.%s gives no probabilities, so it can review tool calls "
            "but not answer typed questions. Use another model.",
            server->id);
    if (!spoken)
        return field_unavailable(server->entry, REASON_NOT_CONFIGURED,
                                 "has no api that answers decisions. Set api, there or on one of "
                                 "its models, to \"" API_SYSTEM_ONE "\", \"" API_OPENAI_DECISIONS
                                 "\" or \"" API_OPENAI_COMPLETIONS "\"");
    /* Whoever asks for Kev expects the evidence to stay on their own server. */
    if (server->is_hosted && strncasecmp(model, "kev", strlen("kev")) == 0)
        return error_unavailable(REASON_NOT_CONFIGURED,
                                 "Kev runs on your own server. Start it, and set "
                                 "models.providers.%s.baseUrl in the configuration to its address.",
                                 server->id);
    return server_check(server, model);
}

static endpoint endpoint_of(provider *self, const api *spoken, const provider_call *call) {
    return (endpoint){.server = server_of(self),
                      .connections = ((remote_provider *)self)->connections,
                      .url = url_of(call->memory, &server_of(self)->address, spoken),
                      .max_reply_bytes = spoken->max_reply_mebibytes * MEBIBYTE,
                      .stop = call->stop,
                      .key_header = spoken->key_header,
                      .version_header = spoken->version_header};
}

static int evaluate(json_t **result, provider *self, const batch *request,
                    const provider_call *call) {
    const api *spoken = api_of(server_of(self), call->model);
    TRY(wire_check(spoken->limits, request));
    const endpoint target = endpoint_of(self, spoken, call);
    return spoken->ask(result, &target, request, call);
}

static bool can_complete(provider *self, const char *model) {
    const api *spoken = api_of(server_of(self), model);
    return spoken && spoken->writer;
}

static int complete(completion *out, provider *self, const completion_request *request,
                    const provider_call *call) {
    const server_settings *server = server_of(self);
    const api *spoken = api_of(server, call->model);
    *out = (completion){0};
    TRY(server_check(server, call->model));
    endpoint target = endpoint_of(self, spoken, call);
    target.is_transient = &out->is_transient;
    json_t *body = spoken->writer->write(request, call->model, server->is_hosted), *reply;
    endpoint_extend_body(body, server->extra_body);
    endpoint_extend_body(body, request->options);
    TRY(endpoint_post(&reply, &target, body));
    int status = spoken->writer->read(out, call->memory, reply);
    json_decref(reply);
    return status;
}

static json_t *list_models(provider *self) {
    const server_settings *server = server_of(self);
    json_t *models = json_array(), *declared;
    const char *id;
    json_object_foreach(server->models, id, declared) {
        const api *spoken = api_of(server, id);
        if (!spoken || !spoken->ask)
            continue;
        json_t *card = json_deep_copy(declared);
        json_object_set_new(card, "api", json_string(spoken->name));
        if (!json_object_get(card, "capabilities"))
            json_object_set_new(card, "capabilities", wire_capabilities(spoken->limits));
        json_array_append_new(models, card);
    }
    return models;
}

provider *remote_provider_new(arena *memory, const server_settings *server,
                              http_pool *connections) {
    remote_provider *self = arena_new(memory, remote_provider, 1);
    *self = (remote_provider){
        {.evaluate = evaluate,
         .list_models = list_models,
         .check_ready = check_ready,
         .can_complete = can_complete,
         .complete = complete},
        server,
        connections,
    };
    return &self->interface;
}
