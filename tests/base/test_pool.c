#include "support/support.h"

#include <unistd.h>

#include "base/pool.h"

enum { MOST_TASKS = 300 };

typedef struct {
    int runs[MOST_TASKS];
    size_t threads;
    atomic_bool bad_thread, cancelled;
} tally;

static void count_run(void *context, size_t index, size_t thread) {
    tally *seen = context;
    seen->runs[index]++;
    if (thread >= seen->threads)
        seen->bad_thread = true;
}

TEST(every_task_runs_once_whether_workers_spin_or_sleep) {
    uint64_t seed = 1;
    for (size_t threads = 1; threads <= 5; threads++) {
        thread_pool *pool;
        assert_ok(pool_new(&pool, threads));
        for (int round = 0; round < 500; round++) {
            tally seen = {.threads = threads};
            size_t count = random_below(&seed, MOST_TASKS);
            if (round % 100 == 0)
                usleep(2000);
            pool_run(pool, count, count_run, &seen, NULL);
            for (size_t i = 0; i < MOST_TASKS; i++)
                assert_int_equal(seen.runs[i], i < count);
            assert_false(seen.bad_thread);
        }
        pool_free(pool);
    }
}

static void run_and_cancel(void *context, size_t index, size_t thread) {
    count_run(context, index, thread);
    ((tally *)context)->cancelled = true;
}

TEST(each_thread_starts_no_task_after_a_stop) {
    thread_pool *pool;
    assert_ok(pool_new(&pool, 3));
    tally seen = {.threads = 3};
    pool_run(pool, MOST_TASKS, run_and_cancel, &seen, &(stop_signal){.cancelled = &seen.cancelled});
    pool_free(pool);
    int total = 0;
    for (size_t i = 0; i < MOST_TASKS; i++)
        total += seen.runs[i];
    assert_in_range(total, 1, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_runs_once_whether_workers_spin_or_sleep),
        cmocka_unit_test(each_thread_starts_no_task_after_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
