#include "nn/engine.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { ROWS_A_TASK = 8 };

static size_t scratch_bytes(const engine *self) {
    return round_up(self->kernels->attention_scratch_bytes, MAX_LINEAR_INPUTS * sizeof(float));
}

int engine_new(engine **out, const kernel_set *kernels, size_t threads) {
    engine *self = calloc(1, sizeof *self);
    if (!self)
        return error_failed("Out of memory.");
    self->kernels = kernels;
    self->threads = threads;
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->released, NULL);
    /* Mapped, so that short requests on many threads pay only for the pages that they touch. */
    self->scratch = mmap(NULL, threads * scratch_bytes(self), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int status = self->scratch == MAP_FAILED ? error_failed("Out of memory.")
                                             : pool_new(&self->pool, threads);
    if (status == SAYSO_OK)
        *out = self;
    else
        engine_free(self);
    return status;
}

void engine_free(engine *self) {
    if (!self)
        return;
    pool_free(self->pool);
    if (self->scratch != MAP_FAILED)
        munmap(self->scratch, self->threads * scratch_bytes(self));
    for (size_t name = 0; name < BUFFER_COUNT; name++)
        arena_free(&self->buffers[name].memory);
    pthread_cond_destroy(&self->released);
    pthread_mutex_destroy(&self->mutex);
    free(self);
}

int engine_hold(engine *self, const stop_signal *stop) {
    int status = SAYSO_OK;
    pthread_mutex_lock(&self->mutex);
    while (self->held && status == SAYSO_OK)
        status = stop_wait(stop, &self->released, &self->mutex);
    if (status == SAYSO_OK) {
        self->held = true;
        self->stop = stop;
    }
    pthread_mutex_unlock(&self->mutex);
    return status;
}

int engine_release(engine *self) {
    int status = stop_check(self->stop);
    pthread_mutex_lock(&self->mutex);
    self->held = false;
    self->stop = NULL;
    pthread_cond_signal(&self->released);
    pthread_mutex_unlock(&self->mutex);
    return status;
}

void engine_run(engine *self, size_t count, pool_task *task, void *context) {
    pool_run(self->pool, count, task, context, self->stop);
}

typedef struct {
    size_t rows;
    pool_task *task;
    void *context;
} row_loop;

static void run_rows(void *context, size_t index, size_t thread) {
    const row_loop *loop = context;
    for (size_t row = index * ROWS_A_TASK; row < smaller((index + 1) * ROWS_A_TASK, loop->rows);
         row++)
        loop->task(loop->context, row, thread);
}

void engine_each_row(engine *self, size_t rows, pool_task *task, void *context) {
    engine_run(self, divide_up(rows, ROWS_A_TASK), run_rows, &(row_loop){rows, task, context});
}

float *engine_buffer(engine *self, buffer_name name, size_t count) {
    __typeof__(self->buffers[0]) *buffer = &self->buffers[name];
    if (count > buffer->count) {
        arena_free(&buffer->memory);
        buffer->values = arena_new(&buffer->memory, float, count);
        buffer->count = count;
    }
    return buffer->values;
}

void *engine_scratch(const engine *self, size_t thread) {
    return self->scratch + thread * scratch_bytes(self);
}
