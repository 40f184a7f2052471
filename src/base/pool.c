#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "base/arena.h"

/* Loops follow each other within microseconds, and waking a sleeping thread takes far longer. */
static const double SPIN_MS = 0.3;

typedef struct {
    pool_task *task;
    void *context;
    const stop_signal *stop;
} loop;

typedef struct {
    _Alignas(64) atomic_size_t next; /* on a cache line of its own */
    size_t end;
    thread_pool *pool;
    pthread_t thread;
} share;

struct thread_pool {
    arena memory;
    size_t size;
    share *shares;
    /* A worker counts itself in `inside` before it reads `current`, and the caller clears
     * `current` before it waits for `inside`, so that a late worker holds nobody up. */
    _Atomic(const loop *) current;
    atomic_size_t generation, inside, sleeping;
    atomic_bool closing;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
};

static void work(thread_pool *pool, const loop *job, size_t thread) {
    for (size_t turn = 0; turn < pool->size; turn++) {
        share *from = &pool->shares[(thread + turn) % pool->size];
        for (size_t index; from->next < from->end && (index = from->next++) < from->end;) {
            if (stop_due(job->stop))
                return;
            job->task(job->context, index, thread);
        }
    }
}

static void await_generation(thread_pool *pool, size_t seen) {
    double give_up = monotonic_ms() + SPIN_MS;
    while (pool->generation == seen && monotonic_ms() < give_up)
        sched_yield();
    if (pool->generation != seen)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->sleeping++;
    while (pool->generation == seen)
        pthread_cond_wait(&pool->wake, &pool->mutex);
    pool->sleeping--;
    pthread_mutex_unlock(&pool->mutex);
}

static void start_generation(thread_pool *pool) {
    pool->generation++;
    if (pool->sleeping > 0) {
        pthread_mutex_lock(&pool->mutex);
        pthread_cond_broadcast(&pool->wake);
        pthread_mutex_unlock(&pool->mutex);
    }
}

static void *run_worker(void *argument) {
    share *own = argument;
    thread_pool *pool = own->pool;
    for (size_t seen = 0;;) {
        await_generation(pool, seen);
        seen = pool->generation;
        if (pool->closing)
            return NULL;
        pool->inside++;
        const loop *job = pool->current;
        if (job)
            work(pool, job, (size_t)(own - pool->shares));
        pool->inside--;
    }
}

int pool_new(thread_pool **out, size_t threads) {
    arena memory = {0};
    thread_pool *pool = arena_new(&memory, thread_pool, 1);
    pool->shares = arena_new(&memory, share, threads);
    pool->memory = memory;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->wake, NULL);
    for (pool->size = 1; pool->size < threads; pool->size++) {
        share *worker = &pool->shares[pool->size];
        worker->pool = pool;
        int error = pthread_create(&worker->thread, NULL, run_worker, worker);
        if (error) {
            pool_free(pool);
            return error_unavailable(REASON_TRANSPORT, "Cannot start %zu threads: %s. Use fewer.",
                                     threads, strerror(error));
        }
    }
    *out = pool;
    return SAYSO_OK;
}

void pool_free(thread_pool *pool) {
    if (!pool)
        return;
    pool->closing = true;
    start_generation(pool);
    for (size_t i = 1; i < pool->size; i++)
        pthread_join(pool->shares[i].thread, NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
    arena memory = pool->memory;
    arena_free(&memory);
}

void pool_run(thread_pool *pool, size_t count, pool_task *task, void *context,
              const stop_signal *stop) {
    const loop job = {task, context, stop};
    for (size_t i = 0; i < pool->size; i++) {
        atomic_store_explicit(&pool->shares[i].next, count * i / pool->size, memory_order_relaxed);
        pool->shares[i].end = count * (i + 1) / pool->size;
    }
    if (count > 1 && pool->size > 1) {
        pool->current = &job;
        start_generation(pool);
    }
    work(pool, &job, 0);
    pool->current = NULL;
    while (pool->inside > 0)
        sched_yield();
}
