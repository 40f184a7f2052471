#include <math.h>

#include "contract/answer.h"
#include "contract/compact.h"
#include "support/json.h"
#include "support/support.h"

#define CHOICE "{'type':'choice','criteria':{'b':null,'a':null}}"
#define SCORE "{'type':'score','criteria':[null,null,null]}"
#define BOOLEAN "{'type':'boolean'}"
#define ANSWERS "'answers':{'q':{'type':'boolean','probabilityTrue':1}}"

static arena memory;

static batch asking(const char *asked) {
    batch request;
    assert_ok(batch_parse(&request, &memory,
                          json_text(&memory, "{'state':null,'questions':{'q':%s}}", asked)));
    return request;
}

/* `fault` is part of the expected message, or NULL for a valid result. */
static void check(const char *asked, const char *result, const char *fault) {
    batch request = asking(asked);
    json_t *parsed =
        json_loads(json_text(&memory, "%s", result).bytes, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    require(parsed);
    assert_int_equal(result_validate(&(text){0}, &memory, parsed, &request),
                     fault ? SAYSO_UNAVAILABLE : SAYSO_OK);
    if (fault) {
        assert_string_equal(sayso_last_reason(), "invalid-response");
        assert_error_says(fault);
    }
    json_decref(parsed);
    batch_free(&request);
}

static const char *result_of(const char *answer) {
    return arena_format(&memory, "{'model':'m','answers':{'q':%s}}", answer);
}

static const char *built(const char *asked, const double *probabilities) {
    batch request = asking(asked);
    json_t *answer = answer_new(request.questions, probabilities);
    const char *json = compact_json(&memory, answer).bytes;
    json_decref(answer);
    batch_free(&request);
    return json;
}

TEST(builds_each_type) {
    static const struct {
        const char *asked;
        double probabilities[3];
        const char *answer;
    } cases[] = {
        {CHOICE, {0.1, 0.9}, "{'type':'choice','choice':'a','probabilities':{'b':0.1,'a':0.9}}"},
        {CHOICE, {0.5, 0.5}, "{'type':'choice','choice':'b','probabilities':{'b':0.5,'a':0.5}}"},
        {SCORE, {0.25, 0.25, 0.5}, "{'type':'score','score':1.25,'probabilities':[0.25,0.25,0.5]}"},
        {SCORE, {0, 1e-9, 1}, "{'type':'score','score':2,'probabilities':[0,1e-9,1]}"},
        {BOOLEAN, {0.3, 0.7}, "{'type':'boolean','probabilityTrue':0.3}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *answer = built(cases[i].asked, cases[i].probabilities);
        assert_string_equal(answer, json_text(&memory, "%s", cases[i].answer).bytes);
        check(cases[i].asked, result_of(answer), NULL);
    }
}

TEST(a_value_that_is_not_finite_never_passes) {
    static const char *const asked[] = {CHOICE, SCORE, BOOLEAN};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        check(asked[i], result_of(built(asked[i], (double[]){NAN, 0.5, 0.5})), "answers.q");
        check(asked[i], result_of(built(asked[i], (double[]){INFINITY, 0, 0})), "answers.q");
    }
}

TEST(checks_the_result) {
    static const char *const cases[][2] = {
        {"{'model':'m'," ANSWERS ",'usage':{},'extra':1}", NULL},
        {"{'model':'m'," ANSWERS ",'usage':{'inputTokens':0.5,'outputTokens':0}}", NULL},
        {"[]", "not an object"},
        {"{" ANSWERS "}", "model is not"},
        {"{'model':''," ANSWERS "}", "model is not"},
        {"{'model':'m','answers':{}}", "one answer for each"},
        {"{'model':'m','answers':{'q':{},'r':{}}}", "one answer for each"},
        {"{'model':'m','answers':{'r':{}}}", "missing"},
        {"{'model':'m'," ANSWERS ",'usage':null}", "usage"},
        {"{'model':'m'," ANSWERS ",'usage':{'totalTokens':1}}", "usage"},
        {"{'model':'m'," ANSWERS ",'usage':{'inputTokens':-1}}", "usage"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check(BOOLEAN, cases[i][0], cases[i][1]);
    const char *emoji = repeated(&memory, "😀", 128);
    check(BOOLEAN, arena_format(&memory, "{'model':'%s'," ANSWERS "}", emoji), NULL);
    check(BOOLEAN, arena_format(&memory, "{'model':'a%s'," ANSWERS "}", emoji), "model is not");
    check(BOOLEAN,
          arena_format(&memory, "{'model':'m'," ANSWERS ",'extra':[%s0]}",
                       repeated(&memory, "0,", 20000)),
          "20,000");
}

TEST(checks_each_answer) {
    static const char *const cases[][3] = {
        {BOOLEAN, "'type':'boolean','probabilityTrue':0,'confidence':-7,'extra':1", NULL},
        {BOOLEAN, "'type':'boolean','probabilityTrue':0,'confidence':null", "confidence"},
        {BOOLEAN, "'type':'boolean','probabilityTrue':1.01", "probabilityTrue"},
        {BOOLEAN, "'type':'boolean','probabilityTrue':false", "probabilityTrue"},
        {BOOLEAN, "'type':'score','probabilityTrue':1", "type"},
        {CHOICE, "'type':'choice','choice':'a','probabilities':{'a':0,'b':0.2}", NULL},
        {CHOICE, "'type':'choice','choice':'c','probabilities':{'a':0,'b':1}", "offered"},
        {CHOICE, "'type':'choice','choice':'a\\u0000','probabilities':{'a':0,'b':1}", "offered"},
        {CHOICE, "'type':'choice','choice':'a','probabilities':{'a':1,'b':0,'c':0}", "exactly"},
        {CHOICE, "'type':'choice','choice':'a','probabilities':{'a':1,'c':0}", "no probability"},
        {CHOICE, "'type':'choice','choice':'a','probabilities':[1,0]", "exactly"},
        {CHOICE, "'type':'choice','choice':'a','probabilities':{'a':0,'b':0}", "every"},
        {SCORE, "'type':'score','score':2,'probabilities':[1,1,0]", NULL},
        {SCORE, "'type':'score','score':2.01,'probabilities':[0,0,1]", "position"},
        {SCORE, "'type':'score','score':-0.1,'probabilities':[1,0,0]", "position"},
        {SCORE, "'type':'score','score':1,'probabilities':[0,1]", "exactly"},
        {SCORE, "'type':'score','score':1,'probabilities':[-0.1,1,0]", "no probability"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check(cases[i][0], result_of(arena_format(&memory, "{%s}", cases[i][1])), cases[i][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_each_type),
        cmocka_unit_test(a_value_that_is_not_finite_never_passes),
        cmocka_unit_test(checks_the_result),
        cmocka_unit_test(checks_each_answer),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&memory);
    return failures;
}
