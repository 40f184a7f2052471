/* The form for the vendor's own address, which no mock can stand at. */
#include "contract/compact.h"
#include "contract/system_one.h"
#include "support/json.h"
#include "support/support.h"

TEST(the_hosted_service_gets_entries_as_they_are) {
    arena memory = {0};
    batch request;
    assert_ok(batch_parse(
        &request, &memory,
        json_text(&memory,
                  "{'state':null,'extra':1,'questions':{"
                  "'a':{'type':'boolean','instructions':['Is it?'],'criteria':{}},"
                  "'b':{'type':'choice','criteria':{'x':{'n':1},'y':null},'extra':1},"
                  "'c':{'type':'score','instructions':null,'criteria':[['low'],null]}}}")));
    json_t *body = system_one_write_request(&memory, &request, "jev-1.13.0", true);
    assert_string_equal(compact_json(&memory, body).bytes,
                        json_text(&memory,
                                  "{'model':'jev-1.13.0','state':'','questions':{"
                                  "'a':{'type':'noul','instructions':['Is it?']},"
                                  "'b':{'type':'choice','criteria':{'x':{'n':1},'y':null}},"
                                  "'c':{'type':'score','criteria':[['low'],'']}}}")
                            .bytes);
    json_decref(body);
    batch_free(&request);
    arena_free(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosted_service_gets_entries_as_they_are)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
