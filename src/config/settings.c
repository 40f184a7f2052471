#include "config/settings.h"

#include <string.h>
#include <strings.h>

#include "config/fields.h"

enum {
    FORMAT_VERSION = 1,
    MAX_PROVIDERS = 256,
    USUAL_IN_FLIGHT = 4,
    LOCAL_IN_FLIGHT = 64, /* these wait their turn in this process, and burden no service */
    MOST_IN_FLIGHT = 4096,
    MOST_TIMEOUT_MS = 600000,
};

static const char version_key[] = "saysoConfigVersion", local_alias[] = "onnx";

static int check_version(const json5 *document) {
    size_t version = FORMAT_VERSION;
    TRY(field_count(&version, document, version_key, INT32_MAX));
    if (version > FORMAT_VERSION)
        return field_invalid(json5_member(document, text_of(version_key)),
                             "is newer than this sayso, which reads version 1. Upgrade sayso");
    return SAYSO_OK;
}

static int read_reference(model_reference *out, arena *memory, const json5 *field) {
    const char *written;
    TRY(field_expand(&written, memory, field, REASON_NOT_CONFIGURED));
    if (text_trimmed(text_of(written)).length == 0)
        return field_unavailable(field, REASON_DISABLED,
                                 "is \"\", which turns decisions off. To turn them on, set it to a "
                                 "model such as \"" DEFAULT_MODEL "\"");
    if (reference_parse(out, memory, written) != SAYSO_OK)
        return field_invalid(field, "must be \"PROVIDER/MODEL\", in at most 512 characters, or "
                                    "\"\" for off");
    return SAYSO_OK;
}

static int read_selection(model_selection *out, arena *memory, const json5 *field) {
    return field_defer(&out->fault, memory, read_reference(&out->reference, memory, field));
}

static int read_default(settings *self, const json5 *agents) {
    if (!agents)
        return reference_parse(&self->usual.reference, &self->memory, DEFAULT_MODEL);
    const json5 *defaults, *model;
    TRY(field_get(&defaults, agents, "defaults", JSON5_OBJECT));
    TRY(field_get(&model, defaults, "decisionModel", JSON5_STRING));
    if (model)
        return read_selection(&self->usual, &self->memory, model);
    return field_defer(&self->usual.fault, &self->memory,
                       field_unavailable(agents, REASON_DISABLED,
                                         "selects no decision model. Set "
                                         "agents.defaults.decisionModel to one such as "
                                         "\"" DEFAULT_MODEL "\""));
}

/* `id` is NULL in agents.list, OpenClaw's older form, where each entry holds its own. */
static int read_agent(settings *self, const json5 *entry, const char *id) {
    const json5 *model, *name;
    TRY(field_expect(entry, JSON5_OBJECT));
    TRY(field_get(&model, entry, "decisionModel", JSON5_STRING));
    if (!model)
        return SAYSO_OK;
    if (!id) {
        TRY(field_get(&name, entry, "id", JSON5_STRING));
        if (!name)
            return field_invalid(entry, "needs an id, such as {id: \"support\"}");
        id = text_copy(&self->memory, text_trimmed(name->string));
    }
    model_selection own = {.agent = id};
    TRY(read_selection(&own, &self->memory, model));
    arena_push(&self->memory, &self->agents, own);
    return SAYSO_OK;
}

static int read_agents(settings *self) {
    const json5 *agents, *entries, *list;
    TRY(field_get(&agents, self->document, "agents", JSON5_OBJECT));
    TRY(read_default(self, agents));
    TRY(field_get(&entries, agents, "entries", JSON5_OBJECT));
    TRY(field_get(&list, agents, "list", JSON5_ARRAY));
    for (size_t i = 0; entries && i < entries->children.count; i++) {
        const json5 *entry = entries->children.items[i];
        TRY(read_agent(self, entry, entry->place.key.bytes));
    }
    for (size_t i = 0; list && i < list->children.count; i++)
        TRY(read_agent(self, list->children.items[i], NULL));
    return SAYSO_OK;
}

/* To ignore an address that is a level too high or too low would leave the vendor's in force. */
static int refuse_stray_address(const json5 *document, const char *id) {
    const char *const places[][5] = {
        {"plugins", "entries", id},
        {"plugins", id},
        {"plugins", id, "config"},
        {"models", "providers", id, "config"},
        {"models", id},
        {"providers", id},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const json5 *section = document, *url;
        for (const char *const *key = places[i]; *key; key++)
            section = json5_member(section, text_of(*key));
        TRY(field_find(&url, section, "baseUrl"));
        if (url)
            return field_invalid(url,
                                 "is in the wrong place. Move it to models.providers.ID.baseUrl "
                                 "or plugins.entries.ID.config.baseUrl");
    }
    return SAYSO_OK;
}

static const provider_settings *find_provider(const settings *self, const char *id) {
    for (size_t i = 0; i < self->providers.count; i++)
        if (strcmp(self->providers.items[i].id, id) == 0)
            return &self->providers.items[i];
    return NULL;
}

static int read_provider(settings *self, const char *id, const json5 *entries,
                         const json5 *plugins) {
    if (find_provider(self, settings_provider_id(id)))
        return SAYSO_OK;
    const json5 *entry = json5_member(entries, text_of(id));
    const json5 *plugin = json5_member(plugins, text_of(id)), *config;
    TRY(field_expect(entry, JSON5_OBJECT));
    TRY(field_expect(plugin, JSON5_OBJECT));
    TRY(field_get(&(const json5 *){NULL}, plugin, "enabled", JSON5_BOOLEAN));
    TRY(field_get(&config, plugin, "config", JSON5_OBJECT));
    TRY(refuse_stray_address(self->document, id));
    bool is_local = strcmp(id, LOCAL_PROVIDER) == 0;
    provider_settings read = {.id = id,
                              .max_in_flight = is_local ? LOCAL_IN_FLIGHT : USUAL_IN_FLIGHT};
    TRY(field_count(&read.max_in_flight, entry, "maxInFlight", MOST_IN_FLIGHT));
    TRY(field_count(&read.timeout_ms, config, "timeoutMs", MOST_TIMEOUT_MS));
    /* Whatever else a file calls "local", local/MODEL stays in this process. */
    int status = is_local
                     ? SAYSO_OK
                     : server_read(&read.server, &self->memory, id, entry, config, self->document);
    arena_push(&self->memory, &self->providers, read);
    return status;
}

static int read_providers(settings *self) {
    const json5 *models, *entries, *section, *plugins, *only_checked;
    TRY(field_get(&models, self->document, "models", JSON5_OBJECT));
    TRY(field_get(&entries, models, "providers", JSON5_OBJECT));
    TRY(field_get(&section, self->document, "plugins", JSON5_OBJECT));
    TRY(field_get(&plugins, section, "entries", JSON5_OBJECT));
    TRY(field_get(&only_checked, section, "enabled", JSON5_BOOLEAN));
    TRY(field_get(&only_checked, section, "deny", JSON5_ARRAY));
    if (entries && entries->children.count > MAX_PROVIDERS)
        return field_invalid(entries, "has more than 256 providers. Remove some");
    TRY(read_provider(self, LOCAL_PROVIDER, entries, plugins));
    for (size_t i = 0; server_built_in(i); i++)
        TRY(read_provider(self, server_built_in(i), entries, plugins));
    for (size_t i = 0; entries && i < entries->children.count; i++) {
        const json5 *entry = entries->children.items[i];
        if (!reference_is_provider(entry->place.key))
            return field_invalid(entry, "is not a provider's id, which has " PROVIDER_ID_RULE);
        TRY(read_provider(self, entry->place.key.bytes, entries, plugins));
    }
    return SAYSO_OK;
}

int settings_load(settings *out, config_source source, const char *model) {
    *out = (settings){0};
    TRY(source_read(&out->document, &out->files, &out->memory, source));
    out->path = out->document ? source.path : NULL;
    TRY(check_version(out->document));
    TRY(read_agents(out));
    TRY(read_providers(out));
    if (!model)
        return SAYSO_OK;
    out->usual.fault = NULL;
    return reference_parse(&out->usual.reference, &out->memory, model);
}

void settings_free(settings *self) {
    for (size_t i = 0; i < self->providers.count; i++)
        server_free(self->providers.items[i].server);
    arena_free(&self->memory);
}

/* Letter case does not hide an agent, which would hand an agent that is off to the default. */
const model_selection *settings_select(const settings *self, const char *agent) {
    const model_selection *found = &self->usual;
    for (size_t i = 0; agent && i < self->agents.count; i++) {
        const model_selection *own = &self->agents.items[i];
        if (strcmp(own->agent, agent) == 0)
            return own;
        if (found == &self->usual && strcasecmp(own->agent, agent) == 0)
            found = own;
    }
    return found;
}

const char *settings_provider_id(const char *written) {
    return strcmp(written, local_alias) == 0 ? LOCAL_PROVIDER : written;
}

const provider_settings *settings_provider(const settings *self, const char *id) {
    static const provider_settings defaults = {.max_in_flight = USUAL_IN_FLIGHT};
    const provider_settings *found = find_provider(self, settings_provider_id(id));
    return found ? found : &defaults;
}

static int check_switch(const json5 *section) {
    const json5 *enabled = json5_member(section, text_of("enabled"));
    if (enabled && !enabled->boolean)
        return field_unavailable(enabled, REASON_DISABLED,
                                 "turns the model's provider off. Set it to true to use the model");
    return SAYSO_OK;
}

static int check_plugin(const json5 *plugins, const char *id) {
    TRY(check_switch(json5_member(json5_member(plugins, text_of("entries")), text_of(id))));
    const json5 *denied = json5_member(plugins, text_of("deny"));
    for (size_t i = 0; denied && i < denied->children.count; i++)
        if (text_equal(denied->children.items[i]->string, text_of(id)))
            return field_unavailable(denied->children.items[i], REASON_DISABLED,
                                     "turns the model's provider off. Remove it to use the model");
    return SAYSO_OK;
}

int settings_check_enabled(const settings *self, const char *id) {
    const json5 *plugins = json5_member(self->document, text_of("plugins"));
    TRY(check_switch(plugins));
    TRY(check_plugin(plugins, id));
    return check_plugin(plugins, settings_provider_id(id));
}

static json_t *describe_selection(const model_selection *chosen) {
    bool is_broken = chosen->fault && chosen->fault->reason != REASON_DISABLED;
    return json_pack("{ss ss*}", "decisionModel", chosen->fault ? "" : chosen->reference.whole,
                     "problem", is_broken ? chosen->fault->message : NULL);
}

static json_t *describe_provider(const settings *self, const provider_settings *each) {
    json_t *shown =
        json_pack("{sb sI so*}", "enabled", settings_check_enabled(self, each->id) == SAYSO_OK,
                  "maxInFlight", (json_int_t)each->max_in_flight, "timeoutMs",
                  each->timeout_ms ? json_integer((json_int_t)each->timeout_ms) : NULL);
    if (each->server)
        server_describe(shown, each->server);
    return shown;
}

json_t *settings_describe(const settings *self) {
    json_t *entries = json_object(), *providers = json_object();
    for (size_t i = 0; i < self->agents.count; i++)
        if (!json_object_get(entries, self->agents.items[i].agent))
            json_object_set_new(entries, self->agents.items[i].agent,
                                describe_selection(&self->agents.items[i]));
    for (size_t i = 0; i < self->providers.count; i++)
        json_object_set_new(providers, self->providers.items[i].id,
                            describe_provider(self, &self->providers.items[i]));
    return json_pack("{so? si s{so so} s{so}}", "file", json_string(self->path), version_key,
                     FORMAT_VERSION, "agents", "defaults", describe_selection(&self->usual),
                     "entries", entries, "models", "providers", providers);
}
