/* What a configuration says about agents and providers. Once loaded, it never changes. */
#ifndef SAYSO_CONFIG_SETTINGS_H
#define SAYSO_CONFIG_SETTINGS_H

#include "config/server.h"
#include "config/source.h"
#include "contract/reference.h"

#define LOCAL_PROVIDER "local"
#define DEFAULT_MODEL LOCAL_PROVIDER "/auto"

typedef struct {
    const char *id;
    size_t max_in_flight, timeout_ms;
    server_settings *server; /* NULL unless it is one */
} provider_settings;

typedef struct {
    const char *agent;         /* NULL for the default */
    model_reference reference; /* zeroed if there is a fault */
    const failure *fault;      /* why there is no model, or NULL */
} model_selection;

typedef struct {
    arena memory;
    const char *path;      /* NULL if there is no file */
    const json5 *document; /* likewise; it keeps the sections that are not read here */
    path_list files;
    model_selection usual;
    struct {
        model_selection *items;
        size_t count, capacity;
    } agents; /* those with a decisionModel of their own */
    struct {
        provider_settings *items;
        size_t count, capacity;
    } providers;
} settings;

/* `model`, unless it is NULL, replaces the default. Call settings_free even after a failure. */
int settings_load(settings *out, config_source source, const char *model);
void settings_free(settings *self);

/* `agent` may be NULL. */
const model_selection *settings_select(const settings *self, const char *agent);

/* The id of the provider that a reference's first half stands for. */
const char *settings_provider_id(const char *written);

/* Any provider has settings, if only the defaults. */
const provider_settings *settings_provider(const settings *self, const char *id);

/* SAYSO_UNAVAILABLE (disabled) if the `plugins` section turns the provider off. */
int settings_check_enabled(const settings *self, const char *id);

/* A new object, with the secrets masked. */
json_t *settings_describe(const settings *self);

#endif
