#include "models/shelf.h"

typedef enum { SLOT_EMPTY, SLOT_LOADING, SLOT_LOADED } slot_state;

typedef struct slot {
    struct slot *next;
    shelf *owner;
    const checkpoint *source;
    slot_state state;
    bool has_loader;
    pthread_t loader;
    network loaded;
    int status; /* of the latest load, with its failure */
    failure failure;
} slot;

struct shelf {
    arena memory;
    sayso_precision precision;
    const kernel_set *kernels;
    size_t threads;
    engine *runner; /* made on first use, so that a runtime without local work has no threads */
    slot *slots;
    atomic_bool closing;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};

int shelf_new(shelf **out, sayso_precision precision, size_t threads) {
    const kernel_set *kernels;
    TRY(kernels_choose(&kernels));
    arena memory = {0};
    shelf *self = arena_new(&memory, shelf, 1);
    *self =
        (shelf){.memory = memory, .precision = precision, .kernels = kernels, .threads = threads};
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->changed, NULL);
    *out = self;
    return SAYSO_OK;
}

static void join_loader(slot *place) {
    if (place->has_loader)
        pthread_join(place->loader, NULL);
    place->has_loader = false;
}

void shelf_free(shelf *self) {
    if (!self)
        return;
    self->closing = true;
    for (slot *place = self->slots; place; place = place->next) {
        join_loader(place);
        network_close(&place->loaded);
    }
    engine_free(self->runner);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->mutex);
    arena memory = self->memory;
    arena_free(&memory);
}

static void *load(void *argument) {
    slot *place = argument;
    shelf *self = place->owner;
    int status = network_open(&place->loaded, place->source, self->runner, self->precision,
                              &(stop_signal){.cancelled = &self->closing});
    if (status != SAYSO_OK)
        network_close(&place->loaded);
    pthread_mutex_lock(&self->mutex);
    place->state = status == SAYSO_OK ? SLOT_LOADED : SLOT_EMPTY;
    place->status = status;
    place->failure = *failure_latest();
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static slot *slot_for(shelf *self, const checkpoint *source) {
    for (slot *place = self->slots; place; place = place->next)
        if (place->source == source)
            return place;
    slot *added = arena_new(&self->memory, slot, 1);
    *added = (slot){.next = self->slots, .owner = self, .source = source};
    return self->slots = added;
}

static int start_loading(shelf *self, slot *place) {
    if (!self->runner)
        TRY(engine_new(&self->runner, self->kernels, self->threads));
    join_loader(place);
    if (pthread_create(&place->loader, NULL, load, place) != 0)
        return error_failed("Cannot start a thread to load the model.");
    place->has_loader = true;
    place->state = SLOT_LOADING;
    return SAYSO_OK;
}

static int await_loaded(shelf *self, slot *place, const stop_signal *stop) {
    if (place->state == SLOT_EMPTY)
        TRY(start_loading(self, place));
    while (place->state == SLOT_LOADING) {
        int status = stop_wait(stop, &self->changed, &self->mutex);
        if (status == SAYSO_UNAVAILABLE) {
            failure_set(REASON_DEADLINE, "The time limit ran out while the model was loading, "
                                         "which takes seconds the first time.");
            checkpoint_suggest_pull(place->source);
        }
        TRY(status);
    }
    if (place->status != SAYSO_OK)
        *failure_latest() = place->failure;
    return place->status;
}

int shelf_get(const network **out, shelf *self, const checkpoint *source, const stop_signal *stop) {
    pthread_mutex_lock(&self->mutex);
    slot *place = slot_for(self, source);
    int status = await_loaded(self, place, stop);
    pthread_mutex_unlock(&self->mutex);
    *out = &place->loaded;
    return status;
}
