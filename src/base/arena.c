#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VECTOR_BYTES = 64 };

/* Under AddressSanitizer each allocation gets its own block, so that overruns show. */
#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 32 * 1024 };
#endif

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    _Alignas(VECTOR_BYTES) char bytes[];
};

static _Noreturn void out_of_memory(void) {
    fputs("sayso: out of memory\n", stderr);
    abort();
}

static struct arena_block *add_block(arena *memory, size_t capacity) {
    struct arena_block *block;
    if (posix_memalign((void **)&block, VECTOR_BYTES, sizeof *block + capacity) != 0)
        out_of_memory();
    *block = (struct arena_block){.older = memory->newest, .capacity = capacity};
    return memory->newest = block;
}

void *arena_alloc(arena *memory, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        out_of_memory();
    size_t alignment = bytes >= VECTOR_BYTES ? VECTOR_BYTES : _Alignof(max_align_t);
    struct arena_block *block = memory->newest;
    size_t start = block ? (block->used + alignment - 1) & -alignment : 0;
    if (!block || start + bytes > block->capacity) {
        block = add_block(memory, bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES);
        start = 0;
    }
    block->used = start + bytes;
    return memset(block->bytes + start, 0, bytes);
}

void *arena_reserve(arena *memory, void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    size_t grown = needed > 2 * *capacity ? needed + 8 : 2 * *capacity;
    void *moved = arena_alloc(memory, grown, size);
    if (items)
        memcpy(moved, items, *capacity * size);
    *capacity = grown;
    return moved;
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *formatted = arena_new(memory, char, size);
    va_start(arguments, format);
    vsnprintf(formatted, size, format, arguments);
    va_end(arguments);
    return formatted;
}

void arena_free(arena *memory) {
    while (memory->newest) {
        struct arena_block *block = memory->newest;
        memory->newest = block->older;
        free(block);
    }
}
