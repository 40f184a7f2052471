#include "support/support.h"

#include <sched.h>
#include <string.h>

#include "base/cpus.h"
#include "base/files.h"

/* `files` alternates paths and contents, up to a NULL. */
static size_t quota_with(const char *const *files) {
    arena memory = {0};
    const char *root = scratch_folder(&memory);
    for (; *files; files += 2) {
        const char *path = arena_format(&memory, "%s/%s", root, files[0]);
        assert_ok(files_make_parents(path));
        write_file(path, files[1], strlen(files[1]));
    }
    size_t quota = cpus_quota(arena_format(&memory, "%s/self", root), root);
    arena_free(&memory);
    return quota;
}

#define QUOTA(...) quota_with((const char *const[]){__VA_ARGS__, NULL})

TEST(quotas_of_both_versions_are_rounded_up) {
    assert_int_equal(QUOTA("self", "0::/\n", "cpu.max", "150000 100000\n"), 2);
    assert_int_equal(QUOTA("self", "0::/\n", "cpu.max", "1000 100000\n"), 1);
    /* A container sees its own group at the mount, under the host's name for it. */
    assert_int_equal(QUOTA("self", "5:memory:/x\n4:cpu,cpuacct:/docker/abc\n",
                           "cpu,cpuacct/cpu.cfs_quota_us", "300000\n",
                           "cpu,cpuacct/cpu.cfs_period_us", "100000\n"),
                     3);
}

TEST(the_tightest_group_above_counts) {
    assert_int_equal(QUOTA("self", "0::/a/b/c\n", "a/cpu.max", "400000 100000\n", "a/b/cpu.max",
                           "800000 100000\n", "a/b/c/cpu.max", "max 100000\n", "other/cpu.max",
                           "100000 100000\n"),
                     4);
}

TEST(no_quota_is_no_limit) {
    assert_int_equal(QUOTA("cpu.max", "100000 100000\n"), SIZE_MAX);
    assert_int_equal(QUOTA("self", "nonsense\n0::/\n", "cpu.max", "max 100000\n"), SIZE_MAX);
    assert_int_equal(QUOTA("self", "1:cpu:/\n", "cpu/cpu.cfs_quota_us", "-1\n",
                           "cpu/cpu.cfs_period_us", "100000\n"),
                     SIZE_MAX);
}

TEST(affinity_counts) {
#ifdef __linux__
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(cpus_usable(), 1);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotas_of_both_versions_are_rounded_up),
        cmocka_unit_test(the_tightest_group_above_counts),
        cmocka_unit_test(no_quota_is_no_limit),
        cmocka_unit_test(affinity_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
