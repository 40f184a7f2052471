#include "support/support.h"

#include "models/memo.h"

TEST(it_stays_within_its_size_and_keeps_what_is_in_use) {
    enum { CAPACITY = 64, KEYS = 1000 };
    memo *cache;
    assert_ok(memo_new(&cache, CAPACITY, 2));
    float found[2];
    memo_put(cache, text_of("favourite"), (float[]){-1, -2});
    for (int key = 0; key < KEYS; key++) {
        memo_put(cache, (text){(char *)&key, sizeof key}, (float[]){(float)key, 1});
        assert_true(memo_get(found, cache, text_of("favourite")));
        assert_near(found[1], -2, 0);
    }
    int kept = 0;
    for (int key = 0; key < KEYS; key++) {
        if (memo_get(found, cache, (text){(char *)&key, sizeof key})) {
            assert_near(found[0], key, 0);
            kept++;
        }
    }
    assert_int_equal(kept, CAPACITY - 1);
    memo_free(cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stays_within_its_size_and_keeps_what_is_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
