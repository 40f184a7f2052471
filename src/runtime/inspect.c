/* A runtime's settings, models and statistics, as JSON. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "contract/compact.h"
#include "runtime/runtime.h"

/* A copy of the slots, so that providers can be asked without the mutex. */
typedef struct {
    arena memory;
    shared_settings *held;
    double now_ms;
    struct {
        provider_slot *items;
        size_t count, capacity;
    } slots;
} snapshot;

static int inspect(char **out, sayso_runtime *runtime, json_t *(*describe)(snapshot *)) {
    *out = NULL;
    TRY(runtime_check(runtime));
    snapshot view = {.now_ms = runtime->clock()};
    const provider_slot *slot;
    pthread_mutex_lock(&runtime->mutex);
    view.held = runtime_hold_settings(runtime);
    STAILQ_FOREACH(slot, &runtime->slots, link) {
        if (slot->source)
            arena_push(&view.memory, &view.slots, *slot);
    }
    pthread_mutex_unlock(&runtime->mutex);
    json_t *description = describe(&view);
    *out = strdup(compact_json(&view.memory, description).bytes);
    json_decref(description);
    runtime_release_settings(view.held);
    arena_free(&view.memory);
    return *out ? SAYSO_OK : error_failed("Out of memory.");
}

void sayso_string_free(char *string) {
    free(string);
}

static json_t *describe_settings(snapshot *view) {
    return settings_describe(&view->held->values);
}

int sayso_runtime_settings(char **out, sayso_runtime *runtime) {
    return inspect(out, runtime, describe_settings);
}

static bool is_ready(provider *source, const char *model) {
    return !source->check_ready || source->check_ready(source, model) == SAYSO_OK;
}

static bool selects(const model_selection *chosen, const provider_slot *slot) {
    return !chosen->fault &&
           strcmp(settings_provider_id(chosen->reference.provider), slot->id) == 0;
}

/* The default's selection, then each agent's, then NULL. */
static const model_selection *selection_at(const settings *values, size_t index) {
    if (index == 0)
        return &values->usual;
    return index <= values->agents.count ? &values->agents.items[index - 1] : NULL;
}

/* By id: those that it declares and, since a server's need not be declared, those selected. */
static json_t *cards_of(const settings *values, const provider_slot *slot) {
    json_t *cards = json_object(), *declared = slot->source->list_models(slot->source), *card;
    size_t index;
    json_array_foreach(declared, index, card) {
        json_object_set(cards, json_string_value(json_object_get(card, "id")), card);
    }
    json_decref(declared);
    const model_selection *chosen;
    for (size_t i = 0; slot->is_server && (chosen = selection_at(values, i)); i++) {
        const char *id = chosen->reference.model;
        if (selects(chosen, slot) && !json_object_get(cards, id))
            json_object_set_new(cards, id, json_pack("{ss}", "id", id));
    }
    return cards;
}

static json_t *describe_model(snapshot *view, const provider_slot *slot, const char *id,
                              json_t *card) {
    const model_selection *usual = &view->held->values.usual;
    json_t *row = json_pack("{ss ss ss ss s{} sb}", "reference",
                            arena_format(&view->memory, "%s/%s", slot->id, id), "provider",
                            slot->id, "id", id, "name", id, "capabilities", "ready", true);
    json_object_update(row, card);
    if (!is_ready(slot->source, id))
        json_object_update_new(row, json_pack("{sb ss ss}", "ready", false, "reason",
                                              sayso_last_reason(), "guidance", sayso_last_error()));
    json_object_set_new(
        row, "default",
        json_boolean(selects(usual, slot) && strcmp(usual->reference.model, id) == 0));
    return row;
}

static json_t *describe_models(snapshot *view) {
    json_t *rows = json_array();
    for (size_t i = 0; i < view->slots.count; i++) {
        const provider_slot *slot = &view->slots.items[i];
        if (settings_check_enabled(&view->held->values, slot->id) != SAYSO_OK)
            continue;
        json_t *cards = cards_of(&view->held->values, slot), *card;
        const char *id;
        json_object_foreach(cards, id, card) {
            json_array_append_new(rows, describe_model(view, slot, id, card));
        }
        json_decref(cards);
    }
    return rows;
}

int sayso_model_list(char **out, sayso_runtime *runtime) {
    return inspect(out, runtime, describe_models);
}

static json_t *describe_counts(const provider_counts *counts) {
    json_t *reasons = json_object();
    for (unavailable_reason reason = 0; reason < REASON_COUNT; reason++)
        if (counts->reasons[reason] > 0)
            json_object_set_new(reasons, reason_name(reason),
                                json_integer((json_int_t)counts->reasons[reason]));
    /* A provider can report enough tokens to overflow their sum, and JSON has no infinity. */
    return json_pack("{so* sI sI sf s{sf sf} so}", "recentSuccessAt",
                     counts->successes > 0 ? json_real(counts->recent_success_ms) : NULL,
                     "activeRequests", (json_int_t)counts->active, "successCount",
                     (json_int_t)counts->successes, "totalLatencyMs", counts->latency_ms, "usage",
                     "inputTokens", fmin(counts->input_tokens, DBL_MAX), "outputTokens",
                     fmin(counts->output_tokens, DBL_MAX), "reasons", reasons);
}

static json_t *describe_health(const snapshot *view, const provider_slot *slot) {
    const settings *values = &view->held->values;
    bool is_selected = false, has_credentials = is_ready(slot->source, "");
    for (size_t i = 0; selection_at(values, i); i++)
        is_selected |= selects(selection_at(values, i), slot);
    bool is_callable = has_credentials && settings_check_enabled(values, slot->id) == SAYSO_OK &&
                       breaker_check(&slot->health, slot->id, view->now_ms) == SAYSO_OK &&
                       slot->counts.active < settings_provider(values, slot->id)->max_in_flight;
    json_t *row = json_pack("{ss sb sb sb ss}", "providerId", slot->id, "configured", is_selected,
                            "credentialReady", has_credentials, "callable", is_callable,
                            "runtimeGeneration", slot->generation.digits);
    json_object_update_new(row, describe_counts(&slot->counts));
    return row;
}

static json_t *describe_statistics(snapshot *view) {
    json_t *rows = json_array();
    for (size_t i = 0; i < view->slots.count; i++)
        json_array_append_new(rows, describe_health(view, &view->slots.items[i]));
    return rows;
}

int sayso_runtime_statistics(char **out, sayso_runtime *runtime) {
    return inspect(out, runtime, describe_statistics);
}
