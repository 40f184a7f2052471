/* The kernels, threads and working memory that all loaded models share. */
#ifndef SAYSO_NN_ENGINE_H
#define SAYSO_NN_ENGINE_H

#include "base/arena.h"
#include "base/pool.h"
#include "kernels/kernels.h"

typedef enum {
    BUFFER_HIDDEN,
    BUFFER_QKV,
    BUFFER_CONTEXT,
    BUFFER_MIDDLE,
    BUFFER_INNER,
    BUFFER_QUANTIZED,
    BUFFER_ROW_SCALES,
    BUFFER_COUNT,
} buffer_name;

enum { MAX_LINEAR_INPUTS = 16384 };

typedef struct {
    const kernel_set *kernels;
    size_t threads;
    thread_pool *pool;
    const stop_signal *stop; /* of the caller that holds the engine */
    struct {
        arena memory;
        float *values;
        size_t count;
    } buffers[BUFFER_COUNT];
    char *scratch;
    bool held;
    pthread_mutex_t mutex;
    pthread_cond_t released;
} engine;

int engine_new(engine **out, const kernel_set *kernels, size_t threads);
void engine_free(engine *self);

/* One caller holds the engine at a time. Once its `stop` is due, work is skipped and results are
 * meaningless, which `engine_release` then reports. */
int engine_hold(engine *self, const stop_signal *stop);
int engine_release(engine *self);

void engine_run(engine *self, size_t count, pool_task *task, void *context);

/* Runs `task` with each row's index, a few rows at a time on each thread. */
void engine_each_row(engine *self, size_t rows, pool_task *task, void *context);

/* At least `count` values. The contents last until the buffer is asked to grow. */
float *engine_buffer(engine *self, buffer_name name, size_t count);

/* A thread's own memory, with room for `attend` or for MAX_LINEAR_INPUTS values. */
void *engine_scratch(const engine *self, size_t thread);

#endif
