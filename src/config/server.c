#include "config/server.h"

#include <string.h>

#include "base/files.h"
#include "base/pattern.h"
#include "config/fields.h"
#include "contract/card.h"

typedef struct {
    const char *id, *api, *url, *key_variable, *url_variable;
    struct {
        const char *id, *name;
    } models[4];
} vendor;

static const vendor vendors[] = {
    {"typesafe",
     API_SYSTEM_ONE,
     "https://api.typesafe.ai",
     "TYPESAFE_API_KEY",
     "TYPESAFE_BASE_URL",
     {{"jev-latest", "Jev"}, {"jev-1.13.0", "Jev 1.13.0"}, {"kev-latest", "Kev, on your server"}}},
    {"openai",
     API_OPENAI_DECISIONS,
     "https://api.openai.com/v1",
     "OPENAI_API_KEY",
     "OPENAI_BASE_URL",
     {{"gpt-6-luna", "GPT-6 Luna"}}},
    {"anthropic",
     API_ANTHROPIC_MESSAGES,
     "https://api.anthropic.com",
     "ANTHROPIC_API_KEY",
     "ANTHROPIC_BASE_URL",
     {{0}}},
};

/* An address, and the key that was written beside it. */
typedef struct {
    const json5 *url, *key;
} access_fields;

const char *server_built_in(size_t index) {
    return index < COUNT_OF(vendors) ? vendors[index].id : NULL;
}

static bool same_string(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static const vendor *vendor_of(const char *id) {
    for (size_t i = 0; i < COUNT_OF(vendors); i++)
        if (strcmp(vendors[i].id, id) == 0)
            return &vendors[i];
    return NULL;
}

static int find_access(access_fields *out, const json5 *section) {
    TRY(field_get(&out->url, section, "baseUrl", JSON5_STRING));
    TRY(field_find(&out->key, section, "apiKey"));
    return out->key && out->key->kind == JSON5_OBJECT ? SAYSO_OK
                                                      : field_expect(out->key, JSON5_STRING);
}

static int read_address(server_settings *out, arena *memory, const json5 *field,
                        bool must_be_loopback) {
    const char *url;
    TRY(field_expand(&url, memory, field, REASON_NOT_CONFIGURED));
    http_address address;
    const char *problem =
        http_address_parse(&address, memory, text_copy(memory, text_trimmed(text_of(url))));
    if (!problem && must_be_loopback && !address.is_loopback)
        problem = "must be on localhost, 127.0.0.1 or [::1]. Give any other address under "
                  "models.providers";
    if (!problem && strcmp(address.host, "chatgpt.com") == 0)
        problem = "is ChatGPT's backend, which serves none of these APIs. Take it out, and use an "
                  "OpenAI Platform key";
    if (problem)
        return field_unavailable(field, REASON_NOT_CONFIGURED, problem);
    out->address = address;
    out->shown_url = field->string.bytes;
    return SAYSO_OK;
}

/* OpenClaw's secret reference: {source, provider, id}. */
static int read_secret_reference(const char **out, const json5 *field) {
    const json5 *source, *name;
    TRY(field_get(&source, field, "source", JSON5_STRING));
    TRY(field_get(&name, field, "id", JSON5_STRING));
    if (!source || !name || strcmp(source->string.bytes, "env") != 0)
        return field_unavailable(field, REASON_CREDENTIALS_UNAVAILABLE,
                                 "is a secret that only OpenClaw can fetch. Put the key in an "
                                 "environment variable, and write \"${NAME}\"");
    return field_variable(out, field, name->string.bytes, REASON_CREDENTIALS_UNAVAILABLE);
}

static int accept_key(server_settings *out, arena *memory, const char *written) {
    const char *key = http_token(memory, written);
    if (!key)
        return error_unavailable(REASON_CREDENTIALS_UNAVAILABLE,
                                 "The key from %s holds a line break, a space or another character "
                                 "that no key has. Copy it again.",
                                 out->key_source);
    out->key = *key ? key : NULL;
    return SAYSO_OK;
}

/* As a whole key, OpenClaw takes $NAME, and two older spellings, for ${NAME}. */
static int read_key_string(const char **out, arena *memory, const json5 *field) {
    static pattern shorthand =
        PATTERN("(?-i)^\\s*(?:\\$|secretref-env:|__env__:)\\K[A-Z][A-Z0-9_]*(?=\\s*$)");
    text name, rest = field->string;
    return pattern_next(&name, &shorthand, &rest)
               ? field_variable(out, field, text_copy(memory, name), REASON_CREDENTIALS_UNAVAILABLE)
               : field_expand(out, memory, field, REASON_CREDENTIALS_UNAVAILABLE);
}

static int read_key(server_settings *out, arena *memory, const json5 *field) {
    const char *written;
    out->key_source = json5_path(memory, field);
    TRY(field->kind == JSON5_OBJECT ? read_secret_reference(&written, field)
                                    : read_key_string(&written, memory, field));
    return accept_key(out, memory, written);
}

static bool is_at(arena *memory, const char *url, const char *origin) {
    http_address address;
    return !http_address_parse(&address, memory, url) && strcmp(address.origin, origin) == 0;
}

/* NULL if neither the environment nor the document's `env` section has it. */
static const char *usual_variable(const json5 *document, const char *name) {
    const char *value;
    if (!document)
        return environment_value(name);
    return field_variable(&value, document, name, REASON_NOT_CONFIGURED) == SAYSO_OK ? value : NULL;
}

static int take_usual_key(server_settings *out, arena *memory, const vendor *maker,
                          const json5 *document) {
    const char *key = usual_variable(document, maker->key_variable);
    const char *elsewhere = usual_variable(document, maker->url_variable);
    if (key && elsewhere && !is_at(memory, elsewhere, out->address.origin))
        return error_unavailable(REASON_CREDENTIALS_UNAVAILABLE,
                                 "%s is set, so %s may be another server's key, and is not used. "
                                 "Set apiKey, and any baseUrl, under models.providers.%s in the "
                                 "configuration.",
                                 maker->url_variable, maker->key_variable, maker->id);
    out->key_source = maker->key_variable;
    return key ? accept_key(out, memory, key) : SAYSO_OK;
}

/* A key goes only to the address beside it, or to its vendor's. */
static int read_access(server_settings *out, arena *memory, const vendor *maker, access_fields own,
                       access_fields plugin, const json5 *document) {
    if (plugin.url)
        return read_address(out, memory, plugin.url, true);
    if (own.url) {
        TRY(read_address(out, memory, own.url, false));
    } else if (maker) {
        out->shown_url = maker->url;
        http_address_parse(&out->address, memory, maker->url);
    } else {
        return field_unavailable(out->entry, REASON_NOT_CONFIGURED,
                                 "needs a baseUrl, such as \"http://127.0.0.1:8080/v1\"");
    }
    out->is_hosted = maker && is_at(memory, maker->url, out->address.origin);
    if (!out->is_hosted)
        return own.key ? read_key(out, memory, own.key) : SAYSO_OK;
    const json5 *key = own.key ? own.key : plugin.key;
    TRY(key ? read_key(out, memory, key) : take_usual_key(out, memory, maker, document));
    return out->key ? SAYSO_OK
                    : error_unavailable(REASON_CREDENTIALS_UNAVAILABLE,
                                        "There is no key for %s. Set %s, or "
                                        "models.providers.%s.apiKey in the configuration.",
                                        maker->id, maker->key_variable, maker->id);
}

static bool is_own_address(const server_settings *server, arena *memory, const json5 *url) {
    server_settings other = {0};
    return server->address.origin && read_address(&other, memory, url, false) == SAYSO_OK &&
           same_string(other.address.origin, server->address.origin) &&
           same_string(other.address.path, server->address.path);
}

static int declare_model(server_settings *out, arena *memory, const json5 *model) {
    const json5 *api, *url;
    TRY(field_expect(model, JSON5_OBJECT));
    TRY(field_get(&api, model, "api", JSON5_STRING));
    TRY(field_get(&url, model, "baseUrl", JSON5_STRING));
    json_t *written = json5_to_json(model), *card = card_new(written);
    json_decref(written);
    if (!card)
        return field_invalid(model, "needs an id, such as {id: \"qwen3:8b\"}");
    if (api)
        json_object_set_new(card, "api", json5_to_json(api));
    const char *id = json_string_value(json_object_get(card, "id"));
    if (url && !is_own_address(out, memory, url))
        json_object_set_new(out->elsewhere, id, json_true());
    json_object_update_missing(card, json_object_get(out->models, id));
    json_object_set_new(out->models, id, card);
    return SAYSO_OK;
}

static int read_models(server_settings *out, arena *memory, const vendor *maker) {
    for (size_t i = 0; maker && maker->models[i].id; i++)
        json_object_set_new(out->models, maker->models[i].id,
                            json_pack("{ss ss ss}", "id", maker->models[i].id, "name",
                                      maker->models[i].name, "api", maker->api));
    const json5 *models;
    TRY(field_get(&models, out->entry, "models", JSON5_ARRAY));
    for (size_t i = 0; models && i < models->children.count; i++)
        TRY(declare_model(out, memory, models->children.items[i]));
    return SAYSO_OK;
}

int server_read(server_settings **out, arena *memory, const char *id, const json5 *entry,
                const json5 *plugin, const json5 *document) {
    const vendor *maker = vendor_of(id);
    const json5 *api, *extra_body, *rotate;
    access_fields own, of_plugin;
    *out = NULL;
    TRY(field_get(&api, entry, "api", JSON5_STRING));
    TRY(field_get(&extra_body, entry, "extraBody", JSON5_OBJECT));
    TRY(field_get(&rotate, entry, "rotate", JSON5_BOOLEAN));
    TRY(find_access(&own, entry));
    if (!maker && !api && !own.url)
        return SAYSO_OK;
    TRY(find_access(&of_plugin, plugin));
    server_settings *server = *out = arena_new(memory, server_settings, 1);
    *server = (server_settings){
        .id = id,
        .entry = entry,
        .api = api ? api->string.bytes : NULL,
        .vendor_api = maker ? maker->api : NULL,
        .models = json_object(),
        .elsewhere = json_object(),
        .extra_body = extra_body ? json5_to_json(extra_body) : NULL,
        .rotates = rotate && rotate->boolean,
    };
    TRY(field_defer(&server->fault, memory,
                    read_access(server, memory, maker, own, of_plugin, document)));
    return read_models(server, memory, maker);
}

int server_check(const server_settings *server, const char *model) {
    if (json_object_get(server->elsewhere, model))
        return error_unavailable(
            REASON_NOT_CONFIGURED,
            "This model has a baseUrl of its own under models.providers.%s, and "
            "a provider has only one address. Declare it under a provider of "
            "its own, with that baseUrl and any apiKey for it.",
            server->id);
    return field_repeat(server->fault);
}

bool server_equal(const server_settings *a, const server_settings *b) {
    if (!a || !b)
        return a == b;
    return same_string(a->api, b->api) && same_string(a->address.origin, b->address.origin) &&
           same_string(a->address.path, b->address.path) && same_string(a->key, b->key) &&
           !a->fault == !b->fault && a->rotates == b->rotates && json_equal(a->models, b->models) &&
           json_equal(a->elsewhere, b->elsewhere) &&
           (a->extra_body == b->extra_body || json_equal(a->extra_body, b->extra_body));
}

void server_describe(json_t *object, const server_settings *server) {
    const struct {
        const char *key, *value;
    } strings[] = {
        {"api", server->api ? server->api : server->vendor_api},
        {"baseUrl", server->shown_url},
        {"host", server->address.host},
        {"apiKey", server->key ? "********" : NULL},
        {"apiKeyFrom", server->key ? server->key_source : NULL},
        {"extraBody", server->extra_body ? "********" : NULL},
        {"problem", server->fault ? server->fault->message : NULL},
    };
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (strings[i].value)
            json_object_set_new(object, strings[i].key, json_string(strings[i].value));
    if (server->rotates)
        json_object_set_new(object, "rotate", json_true());
}

void server_free(server_settings *server) {
    if (!server)
        return;
    json_decref(server->models);
    json_decref(server->elsewhere);
    json_decref(server->extra_body);
}
