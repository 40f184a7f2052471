#include "models/memo.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <xxhash.h>

enum { WAYS = 16 }; /* the entries among which a key may lie */

typedef struct {
    XXH128_hash_t key;
    uint64_t last_use; /* 0 while empty */
} entry;

struct memo {
    size_t sets, width;
    uint64_t clock;
    uint64_t seed; /* secret, so that nobody can write a text that collides with another's */
    entry *entries;
    float *values;
    pthread_mutex_t mutex;
};

int memo_new(memo **out, size_t capacity, size_t width) {
    memo *self = calloc(1, sizeof *self);
    if (!self)
        return error_failed("Out of memory.");
    self->sets = capacity / WAYS;
    self->width = width;
    self->entries = calloc(capacity, sizeof(entry));
    self->values = calloc(capacity, width * sizeof(float));
    pthread_mutex_init(&self->mutex, NULL);
    if (!self->entries || !self->values || getentropy(&self->seed, sizeof self->seed) != 0) {
        memo_free(self);
        return error_failed("Cannot set up a model's cache.");
    }
    *out = self;
    return SAYSO_OK;
}

void memo_free(memo *self) {
    if (!self)
        return;
    pthread_mutex_destroy(&self->mutex);
    free(self->entries);
    free(self->values);
    free(self);
}

/* The entry that holds `key`, or else the one to replace. */
static size_t place_of(const memo *self, XXH128_hash_t key) {
    const size_t first = key.low64 % self->sets * WAYS;
    size_t oldest = first;
    for (size_t i = first; i < first + WAYS; i++) {
        if (XXH128_isEqual(self->entries[i].key, key))
            return i;
        if (self->entries[i].last_use < self->entries[oldest].last_use)
            oldest = i;
    }
    return oldest;
}

bool memo_get(float *values, memo *self, text key) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(key.bytes, key.length, self->seed);
    pthread_mutex_lock(&self->mutex);
    const size_t place = place_of(self, hash);
    const bool found = XXH128_isEqual(self->entries[place].key, hash);
    if (found) {
        self->entries[place].last_use = ++self->clock;
        memcpy(values, self->values + place * self->width, self->width * sizeof *values);
    }
    pthread_mutex_unlock(&self->mutex);
    return found;
}

void memo_put(memo *self, text key, const float *values) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(key.bytes, key.length, self->seed);
    pthread_mutex_lock(&self->mutex);
    const size_t place = place_of(self, hash);
    self->entries[place] = (entry){hash, ++self->clock};
    memcpy(self->values + place * self->width, values, self->width * sizeof *values);
    pthread_mutex_unlock(&self->mutex);
}
