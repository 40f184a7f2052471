/* Threads that share out a loop. One caller at a time. */
#ifndef SAYSO_BASE_POOL_H
#define SAYSO_BASE_POOL_H

#include <stddef.h>

#include "base/stop.h"

typedef struct thread_pool thread_pool;

/* `thread` is below the pool's size, and is for picking scratch memory. */
typedef void pool_task(void *context, size_t index, size_t thread);

/* The caller counts as one of the threads. */
int pool_new(thread_pool **out, size_t threads);
void pool_free(thread_pool *pool);

/* Runs tasks 0 to count - 1, and returns when they are done. Once `stop` is due, the rest are
 * skipped. Each thread starts on its own consecutive share, and then helps the others. */
void pool_run(thread_pool *pool, size_t count, pool_task *task, void *context,
              const stop_signal *stop);

#endif
