#include "runtime/runtime.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>

#include "providers/local.h"
#include "runtime/options.h"

enum { MAX_THREADS = 1024 };

const char *sayso_version(void) {
    return SAYSO_VERSION;
}

static int draw_uuid(const char **out, arena *memory) {
    uint16_t words[8];
    if (getentropy(words, sizeof words) != 0)
        return error_failed("Cannot get random bytes from the system: %s.", strerror(errno));
    *out =
        arena_format(memory, "%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", words[0], words[1], words[2],
                     words[3] >> 4, 0x8000 | words[4] >> 2, words[5], words[6], words[7]);
    return SAYSO_OK;
}

static int fill_runtime(sayso_runtime *runtime, const char *model, provider *local) {
    arena *memory = &runtime->memory;
    arena_push(memory, &runtime->providers, (provider_entry){"local", local, .is_alias = false});
    arena_push(memory, &runtime->providers, (provider_entry){"onnx", local, .is_alias = true});
    model_reference reference;
    TRY(reference_parse(&reference, memory, model ? model : DEFAULT_MODEL));
    runtime->model = arena_format(memory, "%s/%s", reference.provider, reference.model);
    return draw_uuid(&runtime->generation, memory);
}

int runtime_new(sayso_runtime **out, const char *model, provider *local) {
    arena memory = {0};
    sayso_runtime *runtime = arena_new(&memory, sayso_runtime, 1);
    runtime->memory = memory;
    int status = fill_runtime(runtime, model, local);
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
    return runtime_new(out, chosen.model, local);
}

const char *sayso_runtime_model(const sayso_runtime *runtime) {
    return runtime->model;
}

int runtime_find_provider(provider **out, const sayso_runtime *runtime, const char *id) {
    for (size_t i = 0; i < runtime->providers.count; i++) {
        if (strcmp(runtime->providers.items[i].id, id) == 0) {
            *out = runtime->providers.items[i].source;
            return SAYSO_OK;
        }
    }
    return error_unavailable(REASON_NOT_CONFIGURED,
                             "No provider is named \"%.100s\". Use a reference from `sayso "
                             "models`, such as " DEFAULT_MODEL ".",
                             id);
}

void sayso_runtime_free(sayso_runtime *runtime) {
    if (!runtime)
        return;
    for (size_t i = 0; i < runtime->providers.count; i++) {
        const provider_entry *entry = &runtime->providers.items[i];
        if (!entry->is_alias)
            entry->source->free(entry->source);
    }
    arena memory = runtime->memory; /* which holds the runtime itself */
    arena_free(&memory);
}
