/* What every suite includes: cmocka, and a few helpers. */
#ifndef SAYSO_TESTS_SUPPORT_H
#define SAYSO_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

/* cmocka's failures jump out of the test, which the analyser cannot see. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s (last error: %s)", #condition, sayso_last_error());                       \
            __builtin_unreachable();                                                               \
        }                                                                                          \
    } while (0)

#define assert_ok(call) require((call) == SAYSO_OK)

/* Unlike cmocka's own, this fails on NaN and has no relative tolerance. */
#define assert_near(found, expected, tolerance)                                                    \
    check_near(found, expected, tolerance, __FILE__, __LINE__)
void check_near(double found, double expected, double tolerance, const char *file, int line);

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails unless the latest error message holds `part`. */
void assert_error_says(const char *part);

/* A seeded generator, so that property tests repeat. */
uint32_t random_below(uint64_t *seed, uint32_t limit);
float random_normal(uint64_t *seed);

/* A new empty folder, removed when the program exits. */
const char *scratch_folder(arena *memory);
void write_file(const char *path, const void *bytes, size_t size);

#endif
