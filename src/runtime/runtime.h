/* The providers that a runtime holds, and the model that it asks by default. */
#ifndef SAYSO_RUNTIME_RUNTIME_H
#define SAYSO_RUNTIME_RUNTIME_H

#include "providers/provider.h"

#define DEFAULT_MODEL "local/deberta-v3-base-zeroshot-v2.0"

typedef struct {
    const char *id;
    provider *source;
    bool is_alias; /* another name for an earlier entry, which owns the source */
} provider_entry;

/* Never changes once made, which is why threads can share it. */
struct sayso_runtime {
    arena memory;
    const char *model;
    const char *generation; /* a random UUID */
    struct {
        provider_entry *items;
        size_t count, capacity;
    } providers;
};

/* Takes `local`, even when it fails. A NULL `model` is the default one. */
int runtime_new(sayso_runtime **out, const char *model, provider *local);

/* SAYSO_UNAVAILABLE (not-configured) if there is none. */
int runtime_find_provider(provider **out, const sayso_runtime *runtime, const char *id);

#endif
