#include "base/http.h"
#include "support/support.h"

TEST(only_https_to_another_machine_may_use_a_proxy) {
    static const struct {
        const char *url, *origin, *path;
        bool is_loopback, may_use_proxy;
    } rows[] = {
        {"HTTPS://Models.Invalid:443/a/v1//", "https://models.invalid", "/a/v1", false, true},
        {"http://models.invalid:8080", "http://models.invalid:8080", "", false, false},
        {"https://LocalHost:8008/", "https://localhost:8008", "", true, false},
        {"https://127.9.9.9", "https://127.9.9.9", "", true, false},
        {"https://127.1", "https://127.0.0.1", "", true, false},
        {"https://[::1]:1", "https://[::1]:1", "", true, false},
        {"https://[0:0:0:0:0:0:0:1]", "https://[::1]", "", true, false},
        {"https://127.0.0.1.invalid", "https://127.0.0.1.invalid", "", false, true},
        {"https://localhost.invalid", "https://localhost.invalid", "", false, true},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        http_address address;
        require(!http_address_parse(&address, &memory, rows[i].url));
        assert_string_equal(address.origin, rows[i].origin);
        assert_string_equal(address.path, rows[i].path);
        assert_int_equal(address.is_loopback, rows[i].is_loopback);
        assert_int_equal(address.may_use_proxy, rows[i].may_use_proxy);
    }
    arena_free(&memory);
}

TEST(refuses_what_is_no_plain_base_address) {
    static const char *const urls[] = {
        "",
        "localhost:8080",
        "file:///models",
        "http://localhost@models.invalid",
        "http://:secret@localhost",
        "http://localhost/?key=secret",
        "http://localhost/#",
        "http://localhost/a b",
        "http://localhost/\r\nHost: other",
        "http://localhost:99999",
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_non_null(http_address_parse(&(http_address){0}, &memory, urls[i]));
    arena_free(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_https_to_another_machine_may_use_a_proxy),
        cmocka_unit_test(refuses_what_is_no_plain_base_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
