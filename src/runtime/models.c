/* Listing models, and looking after their files. */
#include <stdlib.h>
#include <string.h>

#include "contract/compact.h"
#include "runtime/call.h"

static void append_models(json_t *all, arena *memory, const sayso_runtime *runtime,
                          const provider_entry *entry) {
    json_t *models = entry->source->list_models(entry->source), *model;
    size_t index;
    json_array_foreach(models, index, model) {
        const char *reference = arena_format(memory, "%s/%s", entry->id,
                                             json_string_value(json_object_get(model, "id")));
        json_t *row = json_pack("{ss ss}", "reference", reference, "provider", entry->id);
        json_object_update(row, model);
        json_object_set_new(row, "default", json_boolean(strcmp(reference, runtime->model) == 0));
        json_array_append_new(all, row);
    }
    json_decref(models);
}

int sayso_model_list(char **out, sayso_runtime *runtime) {
    arena memory = {0};
    json_t *all = json_array();
    for (size_t i = 0; i < runtime->providers.count; i++)
        if (!runtime->providers.items[i].is_alias)
            append_models(all, &memory, runtime, &runtime->providers.items[i]);
    *out = strdup(compact_json(&memory, all).bytes);
    json_decref(all);
    arena_free(&memory);
    return *out ? SAYSO_OK : error_failed("Out of memory.");
}

void sayso_string_free(char *string) {
    free(string);
}

typedef enum { UPKEEP_PULL, UPKEEP_VERIFY } upkeep;

static int keep_up(upkeep job, sayso_runtime *runtime, const sayso_call_options *options) {
    runtime_call call;
    provider *source;
    int status = call_begin(&call, runtime, options);
    if (status == SAYSO_OK)
        status = runtime_find_provider(&source, runtime, call.reference.provider);
    if (status == SAYSO_OK)
        status = (job == UPKEEP_PULL ? source->pull : source->verify)(source, &call.details);
    call_end(&call);
    return status;
}

int sayso_model_pull(sayso_runtime *runtime, const sayso_call_options *options) {
    return keep_up(UPKEEP_PULL, runtime, options);
}

int sayso_model_verify(sayso_runtime *runtime, const sayso_call_options *options) {
    return keep_up(UPKEEP_VERIFY, runtime, options);
}
