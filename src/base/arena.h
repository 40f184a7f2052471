/* Memory that is freed all at once. A zeroed arena is empty and ready. */
#ifndef SAYSO_BASE_ARENA_H
#define SAYSO_BASE_ARENA_H

#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

typedef struct {
    struct arena_block *newest;
} arena;

/* Zeroed memory, aligned for any vector when it is that large. Inputs are bounded before they get
 * here, so running out of memory aborts instead of returning NULL. */
__attribute__((returns_nonnull)) void *arena_alloc(arena *memory, size_t count, size_t size);
#define arena_new(memory, type, count) ((type *)arena_alloc(memory, count, sizeof(type)))

/* Returns `items`, moved if need be to have room for `needed` items. Growth is geometric. */
__attribute__((returns_nonnull)) void *arena_reserve(arena *memory, void *items, size_t *capacity,
                                                     size_t needed, size_t size);

/* Appends to any struct with `items`, `count` and `capacity`. */
#define arena_push(memory, list, ...)                                                              \
    ((list)->items = arena_reserve(memory, (list)->items, &(list)->capacity, (list)->count + 1,    \
                                   sizeof(__typeof__(*(list)->items))),                            \
     (list)->items[(list)->count++] = (__VA_ARGS__))

PRINTF_LIKE(2) char *arena_format(arena *memory, const char *format, ...);

/* Leaves the arena empty and ready. */
void arena_free(arena *memory);

#endif
