#include "providers/endpoint.h"

#include <math.h>
#include <string.h>

#include "contract/compact.h"
#include "contract/wire.h"
#include "providers/provider.h"

enum {
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMED_OUT = 408,
    HTTP_TOO_MANY = 429,
    HTTP_NOT_IMPLEMENTED = 501,
    SHORTEST_SECRET = 7
};

typedef struct {
    long first, last;
    unavailable_reason reason;
    const char *advice;
} status_meaning;

static const char refused_input[] =
    "It cannot take this request. Check the model's name, then shorten the evidence or simplify "
    "the questions.";
static const char refused_key[] =
    "It wants another key. Check the provider's apiKey; `sayso config` says where it comes from.";

/* The first match counts. */
static const status_meaning meanings[] = {
    {300, 399, REASON_TRANSPORT,
     "That is a redirect, which is never followed. Set baseUrl to the final address."},
    {400, 400, REASON_UNSUPPORTED_INPUT, refused_input},
    {401, 401, REASON_AUTHENTICATION, refused_key},
    {402, 402, REASON_TRANSPORT, "The account has no credit. Add some."},
    {403, 403, REASON_AUTHENTICATION, refused_key},
    {404, 405, REASON_TRANSPORT, "Check the model's name, and the provider's api and baseUrl."},
    {413, 413, REASON_UNSUPPORTED_INPUT, "The request is too large for it. Send less evidence."},
    {422, 422, REASON_UNSUPPORTED_INPUT, refused_input},
    {429, 429, REASON_RATE_LIMITED,
     "Too many requests, or the quota is spent. Ask again later, if you still need the answer."},
    {501, 501, REASON_TRANSPORT, "Its model does not serve this API. Check the provider's api."},
    {500, 599, REASON_TRANSPORT, "It failed or is overloaded. Check it, and try again later."},
};

static const status_meaning other_status = {
    .reason = REASON_TRANSPORT, .advice = "Check the server, and the provider's api and baseUrl."};

/* The evidence can set a firewall off, so this must not count against the key or the server. */
static const status_meaning firewall = {
    .reason = REASON_UNSUPPORTED_INPUT,
    .advice = "A firewall in front of it blocked the request, as some do when the evidence holds "
              "a shell command or a URL. Use another model for this evidence."};

static bool is_success(long code) {
    return code / 100 == 2;
}

static bool is_transient(const http_outcome *outcome) {
    if (outcome->code == 0 || is_success(outcome->code))
        return outcome->interrupted;
    return outcome->code == HTTP_TIMED_OUT || outcome->code == HTTP_TOO_MANY ||
           outcome->code / 100 == 5;
}

/* A caller can bring these about just by naming a model that the server lacks or cannot use. */
static bool may_blame_model(long code) {
    return code == HTTP_NOT_FOUND || code == HTTP_NOT_IMPLEMENTED;
}

static const status_meaning *meaning_of(const http_outcome *outcome) {
    if (outcome->code == HTTP_FORBIDDEN && outcome->is_html)
        return &firewall;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (outcome->code >= meanings[i].first && outcome->code <= meanings[i].last)
            return &meanings[i];
    return &other_status;
}

static int status_error(const server_settings *server, const http_outcome *outcome) {
    const status_meaning *meaning = meaning_of(outcome);
    failure_set(meaning->reason, "The server of %s (%s) answered HTTP %ld. %s", server->id,
                server->address.host, outcome->code, meaning->advice);
    failure_latest()->retry_after_ms =
        may_blame_model(outcome->code) ? NO_PAUSE_HELPS : outcome->retry_after_ms;
    return SAYSO_UNAVAILABLE;
}

typedef struct {
    text_builder body;
    size_t room;
} inbox;

/* An error's body is drained, which keeps the connection, but is not kept. */
static int take_piece(void *context, long code, text piece) {
    inbox *received = context;
    if (piece.length > received->room)
        return wire_malformed(NULL, "it is too large");
    received->room -= piece.length;
    if (is_success(code))
        text_append(&received->body, piece);
    return SAYSO_OK;
}

/* Placeholders such as "ollama" turn up in honest replies, and so may what we sent ourselves. */
static bool echoes_key(arena *memory, json_t *reply, text sent, const char *key) {
    return key && strlen(key) >= SHORTEST_SECRET && !strstr(sent.bytes, key) &&
           strstr(compact_json(memory, reply).bytes, key);
}

static int exchange(json_t **reply, arena *memory, const endpoint *target, text sent) {
    inbox received = {.body.memory = memory, .room = target->max_reply_bytes};
    const char *key = target->server->key, *headers[3] = {target->version_header};
    if (key && target->key_header)
        headers[headers[0] ? 1 : 0] = arena_format(memory, "%s: %s", target->key_header, key);
    const http_request request = {.url = target->url,
                                  .token = target->key_header ? NULL : key,
                                  .headers = headers,
                                  .stall_ms = INFINITY,
                                  .stop = target->stop,
                                  .context = &received,
                                  .on_body = take_piece};
    http_outcome outcome;
    int status = http_post(&outcome, &request, sent, target->connections);
    if (target->is_transient)
        *target->is_transient = is_transient(&outcome);
    if (outcome.code != 0 && !is_success(outcome.code))
        return status_error(target->server, &outcome);
    TRY(status);
    text body = text_built(&received.body);
    *reply = json_loadb(body.bytes, body.length,
                        JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(*reply))
        return wire_malformed(NULL, "it is not a JSON object");
    return echoes_key(memory, *reply, sent, key) ? wire_malformed(NULL, "it repeats the key")
                                                 : SAYSO_OK;
}

int endpoint_post(json_t **reply, const endpoint *target, json_t *body) {
    arena memory = {0};
    json_t *received = NULL;
    int status = exchange(&received, &memory, target, compact_json(&memory, body));
    *reply = status == SAYSO_OK ? json_incref(received) : NULL;
    json_decref(received);
    json_decref(body);
    arena_free(&memory);
    return status;
}

void endpoint_extend_body(json_t *body, json_t *extra) {
    const char *key;
    json_t *value;
    json_object_foreach(extra, key, value) {
        if (strcmp(key, "model") == 0 || strcmp(key, "messages") == 0 || strcmp(key, "system") == 0)
            continue;
        if (json_is_null(value))
            json_object_del(body, key);
        else
            json_object_set_new(body, key, json_deep_copy(value));
    }
}
