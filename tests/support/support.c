#include "support/support.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void assert_error_says(const char *part) {
    if (!strstr(sayso_last_error(), part))
        fail_msg("expected \"%s\" in \"%s\"", part, sayso_last_error());
}

void check_near(double found, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(found - expected) <= tolerance))
        fail_msg("%s:%d: %.9g is not within %g of %.9g", file, line, found, tolerance, expected);
}

uint32_t random_below(uint64_t *seed, uint32_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(((*seed >> 32) * limit) >> 32);
}

float random_normal(uint64_t *seed) {
    double radius = (random_below(seed, 1 << 24) + 1.0) / (1 << 24);
    double angle = random_below(seed, 1 << 24) * (2 * M_PI / (1 << 24));
    return (float)(sqrt(-2 * log(radius)) * cos(angle));
}

static char scratch_root[] = "/tmp/sayso-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_root(void) {
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(arena *memory) {
    static int created;
    if (!created++) {
        require(mkdtemp(scratch_root));
        atexit(remove_scratch_root);
    }
    char *folder = arena_format(memory, "%s/XXXXXX", scratch_root);
    require(mkdtemp(folder));
    return folder;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}
