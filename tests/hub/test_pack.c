#include "support/support.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "hub/pack.h"

static const char *const records[] = {
    "first", "", "a record longer than one block of sixty-four bytes, which is padded to two"};
static arena memory;
static int builds;

static int append_records(pack_writer *writer, void *context) {
    builds++;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        TRY(pack_append(writer, records[i], strlen(records[i])));
    return context ? error_failed("%s", (const char *)context) : SAYSO_OK;
}

static pack_source new_source(void) {
    builds = 0;
    return (pack_source){arena_format(&memory, "%s/new/pack", scratch_folder(&memory)), "recipe",
                         append_records, NULL};
}

/* Returns a copy of the file. */
static text open_and_check(const pack_source *source) {
    pack opened;
    assert_ok(pack_open(&opened, source, NULL));
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        text record = pack_next(&opened);
        assert_true(text_equal(record, text_of(records[i])));
        assert_int_equal((uintptr_t)record.bytes % 64, 0);
    }
    text_builder copy = {.memory = &memory};
    text_append(&copy, opened.mapped);
    pack_close(&opened);
    return text_built(&copy);
}

static void assert_nothing_left(const pack_source *source) {
    assert_int_not_equal(access(source->path, F_OK), 0);
    assert_int_not_equal(access(arena_format(&memory, "%s.draft", source->path), F_OK), 0);
}

TEST(it_is_built_once_for_each_recipe) {
    pack_source source = new_source();
    open_and_check(&source);
    open_and_check(&source);
    assert_int_equal(builds, 1);
    source.recipe = "recipe 2";
    open_and_check(&source);
    assert_int_equal(builds, 2);
}

TEST(any_damage_leads_to_a_rebuild) {
    const pack_source source = new_source();
    const text sound = open_and_check(&source);
    char *bytes = (char *)sound.bytes;
    for (size_t at = 0; at < sound.length; at += 7) {
        builds = 0;
        write_file(source.path, bytes, at);
        open_and_check(&source);
        bytes[at] ^= 4;
        write_file(source.path, bytes, sound.length);
        bytes[at] ^= 4;
        open_and_check(&source);
        assert_int_equal(builds, 2);
    }
}

TEST(a_failed_build_leaves_nothing) {
    pack_source source = new_source();
    source.context = "the weights are bad";
    pack opened;
    assert_int_equal(pack_open(&opened, &source, NULL), SAYSO_FAILED);
    assert_error_says("the weights are bad");
    assert_nothing_left(&source);
}

TEST(a_full_disk_is_reported_and_leaves_nothing) {
    const pack_source source = new_source();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual.rlim_max});
    pack opened;
    int status = pack_open(&opened, &source, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, SAYSO_UNAVAILABLE);
    assert_error_says("Free some disk space");
    assert_nothing_left(&source);
    open_and_check(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_built_once_for_each_recipe),
        cmocka_unit_test(any_damage_leads_to_a_rebuild),
        cmocka_unit_test(a_failed_build_leaves_nothing),
        cmocka_unit_test(a_full_disk_is_reported_and_leaves_nothing),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&memory);
    return failed;
}
