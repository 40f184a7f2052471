#include "runtime/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "providers/local.h"
#include "providers/registered.h"
#include "providers/remote.h"
#include "runtime/call.h"
#include "runtime/options.h"

enum { MAX_THREADS = 1024 };

const char *sayso_version(void) {
    return SAYSO_VERSION;
}

static int draw_uuid(uuid *out) {
    uint16_t words[8];
    if (getentropy(words, sizeof words) != 0)
        return error_failed("Cannot get random bytes from the system: %s.", strerror(errno));
    snprintf(out->digits, sizeof out->digits, "%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", words[0],
             words[1], words[2], words[3] >> 4, 0x8000 | words[4] >> 2, words[5], words[6],
             words[7]);
    return SAYSO_OK;
}

provider_slot *runtime_find_slot(const sayso_runtime *runtime, const char *id) {
    provider_slot *slot = STAILQ_FIRST(&runtime->slots);
    while (slot && strcmp(slot->id, settings_provider_id(id)) != 0)
        slot = STAILQ_NEXT(slot, link);
    return slot;
}

shared_settings *runtime_hold_settings(sayso_runtime *runtime) {
    runtime->current->users++;
    return runtime->current;
}

void runtime_release_settings(shared_settings *held) {
    if (!held || --held->users > 0)
        return;
    settings_free(&held->values);
    free(held);
}

/* Every provider joins here. NULL if another has the id. */
static provider_slot *seat(sayso_runtime *runtime, const char *id, provider *source) {
    provider_slot *slot = runtime_find_slot(runtime, id);
    if (!slot) {
        slot = arena_new(&runtime->memory, provider_slot, 1);
        slot->id = text_copy(&runtime->memory, text_of(id));
        STAILQ_INSERT_TAIL(&runtime->slots, slot, link);
    } else if (slot->source) {
        return NULL;
    }
    slot->source = source;
    slot->has_breaker = true;
    return slot;
}

static void renew(provider_slot *slot, uuid generation) {
    slot->generation = generation;
    slot->health = (breaker){0};
}

static bool provider_differs(const settings *old, const settings *fresh, const char *id) {
    return settings_check_enabled(old, id) != settings_check_enabled(fresh, id) ||
           !server_equal(settings_provider(old, id)->server, settings_provider(fresh, id)->server);
}

static void seat_servers(sayso_runtime *runtime, settings *fresh, uuid generation) {
    provider_slot *slot;
    STAILQ_FOREACH(slot, &runtime->slots, link) {
        if (slot->is_server)
            slot->source = NULL;
    }
    for (size_t i = 0; i < fresh->providers.count; i++) {
        const server_settings *server = fresh->providers.items[i].server;
        if (server &&
            (slot = seat(runtime, server->id,
                         remote_provider_new(&fresh->memory, server, runtime->connections))))
            slot->is_server = true;
    }
    STAILQ_FOREACH(slot, &runtime->slots, link) {
        if (!runtime->current || provider_differs(&runtime->current->values, fresh, slot->id))
            renew(slot, generation);
    }
}

static void retire_calls(sayso_runtime *runtime, const settings *fresh) {
    runtime_call *call;
    LIST_FOREACH(call, &runtime->calls, link) {
        const model_selection *now = settings_select(fresh, call->options.agent);
        bool is_reselected =
            !call->options.model &&
            (now->fault || strcmp(now->reference.whole, call->reference.whole) != 0);
        if (is_reselected || provider_differs(&call->held->values, fresh, call->reference.provider))
            call->retired = true;
    }
}

/* Swaps `*held` with the current settings, if the file is sound. */
static int replace_settings(shared_settings **held, sayso_runtime *runtime) {
    shared_settings *fresh = *held;
    uuid generation;
    TRY(settings_load(&fresh->values, runtime->source, runtime->model));
    TRY(draw_uuid(&generation));
    pthread_mutex_lock(&runtime->mutex);
    seat_servers(runtime, &fresh->values, generation);
    retire_calls(runtime, &fresh->values);
    *held = runtime->current;
    runtime->current = fresh;
    pthread_mutex_unlock(&runtime->mutex);
    return SAYSO_OK;
}

int sayso_runtime_reload(sayso_runtime *runtime) {
    TRY(runtime_check(runtime));
    shared_settings *held = calloc(1, sizeof *held);
    if (!held)
        return error_failed("Out of memory.");
    held->users = 1;
    pthread_mutex_lock(&runtime->reloading);
    int status = replace_settings(&held, runtime);
    pthread_mutex_unlock(&runtime->reloading);
    runtime_release_settings(held);
    return status;
}

int sayso_register_provider(sayso_runtime *runtime, const sayso_provider *own) {
    sayso_provider given;
    uuid generation;
    provider *source;
    TRY(runtime_check(runtime));
    TRY(options_read(&given, sizeof given, own));
    TRY(draw_uuid(&generation));
    TRY(registered_provider_new(&source, &given));
    pthread_mutex_lock(&runtime->mutex);
    provider_slot *slot = seat(runtime, given.id, source);
    if (slot) {
        slot->is_server = false;
        renew(slot, generation);
    }
    pthread_mutex_unlock(&runtime->mutex);
    if (slot)
        return SAYSO_OK;
    source->free(source);
    return error_invalid("There is already a provider named %s. Choose another id.", given.id);
}

int runtime_new(sayso_runtime **out, const sayso_runtime_options *options, provider *local,
                clock_function *clock) {
    arena memory = {0};
    sayso_runtime *runtime = arena_new(&memory, sayso_runtime, 1);
    *runtime = (sayso_runtime){
        .clock = clock, .log = options->log, .log_context = options->log_context, .memory = memory};
    runtime->source = source_locate(&runtime->memory, options->config);
    runtime->model = options->model ? text_copy(&runtime->memory, text_of(options->model)) : NULL;
    runtime->connections = http_pool_new(&runtime->memory);
    pthread_mutex_init(&runtime->reloading, NULL);
    pthread_mutex_init(&runtime->mutex, NULL);
    STAILQ_INIT(&runtime->slots);
    /* A pause would not mend a local model's files, and would stop the other local models too. */
    seat(runtime, LOCAL_PROVIDER, local)->has_breaker = false;
    int status = sayso_runtime_reload(runtime);
    if (status != SAYSO_OK)
        sayso_runtime_free(runtime);
    *out = status == SAYSO_OK ? runtime : NULL;
    return status;
}

int sayso_runtime_new(sayso_runtime **out, const sayso_runtime_options *options) {
    *out = NULL;
    sayso_runtime_options chosen;
    TRY(options_read(&chosen, sizeof chosen, options));
    if (chosen.precision != SAYSO_PRECISION_FAST && chosen.precision != SAYSO_PRECISION_EXACT)
        return error_invalid("precision must be SAYSO_PRECISION_FAST or SAYSO_PRECISION_EXACT.");
    if (chosen.threads < 0 || chosen.threads > MAX_THREADS)
        return error_invalid("threads is %d. It must be from 1 to %d, or left to its default.",
                             chosen.threads, MAX_THREADS);
    provider *local;
    TRY(local_provider_new(&local, chosen.precision, chosen.threads));
    return runtime_new(out, &chosen, local, monotonic_ms);
}

void sayso_runtime_free(sayso_runtime *runtime) {
    if (!runtime)
        return;
    provider_slot *slot;
    STAILQ_FOREACH(slot, &runtime->slots, link) {
        if (slot->source && slot->source->free)
            slot->source->free(slot->source);
    }
    runtime_release_settings(runtime->current);
    http_pool_close(runtime->connections);
    pthread_mutex_destroy(&runtime->mutex);
    pthread_mutex_destroy(&runtime->reloading);
    arena memory = runtime->memory;
    arena_free(&memory);
}
