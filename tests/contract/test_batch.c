#include <string.h>

#include "contract/batch.h"
#include "contract/compact.h"
#include "support/json.h"
#include "support/support.h"

static arena memory;

static int parse(text request) {
    batch parsed;
    int status = batch_parse(&parsed, &memory, request);
    batch_free(&parsed);
    return status;
}

static text with_state(const char *state) {
    return json_text(&memory, "{'state':%s,'questions':{'q':{'type':'boolean'}}}", state);
}

static text with_question(const char *asked) {
    return json_text(&memory, "{'state':null,'questions':{'q':%s}}", asked);
}

static text with_questions(size_t count, const char *asked) {
    const char *members = "";
    for (size_t i = 0; i < count; i++)
        members = arena_format(&memory, "%s%s'q%zu':%s", members, i ? "," : "", i, asked);
    return json_text(&memory, "{'state':null,'questions':{%s}}", members);
}

static const char *around(const char *before, const char *piece, size_t count, const char *after) {
    return arena_format(&memory, "%s%s%s", before, repeated(&memory, piece, count), after);
}

static const char *nested(size_t depth, const char *core) {
    return around("", "[", depth, around(core, "]", depth, ""));
}

static void assert_too_large(text request, const char *message) {
    assert_int_equal(parse(request), SAYSO_UNAVAILABLE);
    assert_string_equal(sayso_last_reason(), "unsupported-input");
    assert_error_says(message);
}

static void assert_invalid(text request, const char *message) {
    assert_int_equal(parse(request), SAYSO_INVALID);
    assert_error_says(message);
}

TEST(reads_each_type_in_javascript_order) {
    batch parsed;
    assert_ok(batch_parse(
        &parsed, &memory,
        json_text(&memory, "{'state':'a\\u0000b','extra':1,'questions':{"
                           "'pick':{'type':'choice','instructions':null,'note':1,"
                           "        'criteria':{'b':null,'10':'x','a':{},'2':[]}},"
                           "'7':{'type':'score','instructions':['i'],'criteria':['low',null]},"
                           "'flag':{'type':'boolean','criteria':{'false':'no'}}}}")));
    assert_true(text_equal(compact_entry(&memory, parsed.state), (text){"a\0b", 3}));
    assert_non_null(json_object_get(parsed.json, "extra"));
    text_builder seen = {.memory = &memory};
    for (const question *at = parsed.questions; at < parsed.questions + parsed.question_count;
         at++) {
        text_append(&seen, json_text(&memory, "%s %s%s:", at->id, question_type_name(at->type),
                                     at->instructions ? "+" : ""));
        for (size_t i = 0; i < at->option_count; i++)
            text_append(&seen, json_text(&memory, "%s%s ", at->options[i].label,
                                         at->options[i].description ? "+" : ""));
    }
    assert_string_equal(text_built(&seen).bytes,
                        "7 score+:0+ 1 pick choice:2+ 10+ b a+ flag boolean:true false+ ");
    batch_free(&parsed);
}

TEST(depth_ends_at_32) {
    assert_ok(parse(with_state(nested(32, " "))));
    assert_ok(parse(with_state(nested(31, "0"))));
    assert_too_large(with_state(nested(33, "")), "32 levels");
    assert_too_large(with_state(nested(32, "0")), "32 levels");
    assert_too_large(with_state(nested(100000, "")), "32 levels");
}

TEST(values_end_at_20000) {
    assert_ok(parse(with_state(around("[0", ",0", 19994, "]"))));
    assert_too_large(with_state(around("[0", ",0", 19995, "]")), "20,000 values");
    assert_ok(parse(with_state(around("'", "[{,\\'", 30000, "\\\\'"))));
}

TEST(bytes_are_counted_as_compact_json) {
    assert_ok(parse(with_state(around("'", "a", 1048527, "'"))));
    assert_too_large(with_state(around("'", "a", 1048528, "'")), "1 MiB");
    assert_ok(parse(with_state(around("\n\t  '", "\\u0061", 1048527, "'  "))));
    assert_ok(parse(with_state(around("'", "€", 1048527 / 3, "'"))));
    assert_too_large(with_state(around("'a", "\\u20ac", 1048527 / 3, "'")), "1 MiB");
    assert_too_large(with_state(around("'", "\\n", 1048528 / 2, "'")), "1 MiB");
    for (size_t offset = 0; offset < 3; offset++)
        assert_too_large(with_state(around(around("'", "a", offset, ""), "€", 400000, "'")),
                         "1 MiB");
}

TEST(raw_text_has_a_cap) {
    char *padded = arena_new(&memory, char, SAYSO_MAX_REQUEST_BYTES + 1);
    text request = with_state("null");
    memset(padded, ' ', SAYSO_MAX_REQUEST_BYTES + 1);
    memcpy(padded, request.bytes, request.length);
    assert_ok(parse((text){padded, SAYSO_MAX_REQUEST_BYTES}));
    assert_too_large((text){padded, SAYSO_MAX_REQUEST_BYTES + 1}, "16 MiB");
}

TEST(checks_run_in_the_contracts_order) {
    assert_ok(parse(with_questions(256, "{'type':'boolean'}")));
    assert_too_large(with_questions(257, "5"), "257 questions");
    assert_invalid(with_questions(256, "5"), "questions.q0 is a number");
    assert_too_large(text_of(nested(34, "")), "32 levels");
    assert_invalid(text_of(around("", "name,age\n", 30000, "")), "line 1, column 4");
}

TEST(accepts_what_the_contract_allows) {
    static const char *const questions[] = {
        "{'type':'boolean','criteria':{}}",
        "{'type':'boolean','criteria':null,'instructions':{'a':1}}",
        "{'type':'boolean','criteria':{'true':null,'false':[true]}}",
        "{'type':'choice','criteria':{' ':'','A':null}}",
        "{'type':'score','criteria':[null,null]}",
    };
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        assert_ok(parse(with_question(questions[i])));
    assert_ok(parse(with_state("[123456789012345678901234567890,1e-999]")));
    assert_ok(parse(json_text(&memory, "\uFEFF%s\r\n", with_state("''").bytes)));
}

TEST(a_bad_question_names_its_field) {
    static const char *const cases[][2] = {
        {"[]", "questions.q is an array"},
        {"{}", "questions.q.type is missing"},
        {"{'type':'Choice'}", "Did you mean \"choice\"?"},
        {"{'type':'rank'}", "questions.q.type is \"rank\". It must be \"choice\""},
        {"{'type':'boolean\\u0000'}", "questions.q.type is \"boolean\\u0000\""},
        {"{'type':'boolean','instructions':1}", "questions.q.instructions is a number"},
        {"{'type':'choice'}", "questions.q.criteria is missing"},
        {"{'type':'choice','criteria':['a','b']}", "object from label to description"},
        {"{'type':'choice','criteria':{'a':null}}", "questions.q.criteria needs at least 2 labels"},
        {"{'type':'choice','criteria':{'a':null,'':null}}", "has an empty label"},
        {"{'type':'choice','criteria':{'a':null,'b':true}}", "criteria.b is a boolean"},
        {"{'type':'score','criteria':{'a':null,'b':null}}", "array of levels"},
        {"{'type':'score','criteria':['a']}", "needs at least 2 levels"},
        {"{'type':'score','criteria':['a',2]}", "questions.q.criteria.1 is a number"},
        {"{'type':'boolean','criteria':'yes'}", "questions.q.criteria is a string"},
        {"{'type':'boolean','criteria':{'True':'a'}}", "criteria.True is not allowed"},
        {"{'type':'boolean','criteria':{'false':0}}", "criteria.false is a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_invalid(with_question(cases[i][0]), cases[i][1]);
    assert_invalid(
        json_text(&memory, "{'state':'','questions':{'%s':1}}", around("a", "é", 999, "")),
        "é... is a number. It must be an object");
}

TEST(a_bad_request_names_its_cause) {
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"[]", "The request is an array"},
        {"7", "The request is a number"},
        {"{'questions':{}}", "state is missing"},
        {"{'state':1}", "state is a number"},
        {"{'state':null}", "questions is missing"},
        {"{'state':null,'questions':[]}", "questions is an array"},
        {"{'state':null,'questions':{}}", "at least 1 question"},
        {"{'state':null,'questions':{'':{}}}", "empty id"},
        {"{\n'state':null,\n}", "line 3, column 1"},
        {"{'state':{'a':1,'\\u0061':2}}", "duplicate object key"},
        {"{'state':[1e999]}", "as a string"},
        {"{'state':[NaN]}", "not valid JSON"},
        {"{'state':'caf\xE9'}", "UTF-8"},
        {"{'state':'\\ud800'}", "invalid Unicode"},
        {"{'state':{'a\\u0000':1}}", "U+0000"},
        {"{'state':'cut", "ends too soon"},
        {"{}\n{}", "--lines"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_invalid(json_text(&memory, "%s", cases[i][0]), cases[i][1]);
    assert_invalid((text){"\xFF\xFE{\0}\0", 6}, "UTF-16");
    assert_invalid((text){"\0{\0}", 4}, "UTF-16");
}

/* A random value, with its count of values and the depth of the deepest. */
static void append_random(text_builder *out, uint64_t *seed, size_t depth, size_t *values,
                          size_t *deepest) {
    static const char *const scalars[] = {"0", "null", "'[,{'", "'\\\\'", "'\\']'", "-1.5e3"};
    ++*values;
    *deepest = depth > *deepest ? depth : *deepest;
    uint32_t kind = random_below(seed, depth < 5 ? 3 : 1);
    if (kind == 0) {
        text_append(out, text_of(scalars[random_below(seed, COUNT_OF(scalars))]));
        return;
    }
    text_append(out, text_of(kind == 1 ? "[ " : "{\n"));
    for (uint32_t i = 0, count = random_below(seed, 4); i < count; i++) {
        text_append(out, text_of(i ? " ," : ""));
        text_append(out, text_of(kind == 1 ? "" : arena_format(&memory, "'},%u' : ", i)));
        append_random(out, seed, depth + 1, values, deepest);
    }
    text_append(out, text_of(kind == 1 ? "]" : "}"));
}

TEST(limits_are_exact_for_any_shape) {
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        text_builder built = {.memory = &memory};
        size_t values = 0, deepest = 0;
        append_random(&built, &seed, 0, &values, &deepest);
        assert_ok(parse(with_state(nested(31 - deepest, built.bytes))));
        assert_too_large(with_state(nested(32 - deepest, built.bytes)), "32 levels");
        const char *last = arena_format(&memory, "%s]", built.bytes);
        assert_ok(parse(with_state(around("[", "0,", 19995 - values, last))));
        assert_too_large(with_state(around("[", "0,", 19996 - values, last)), "20,000");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_type_in_javascript_order),
        cmocka_unit_test(depth_ends_at_32),
        cmocka_unit_test(values_end_at_20000),
        cmocka_unit_test(bytes_are_counted_as_compact_json),
        cmocka_unit_test(raw_text_has_a_cap),
        cmocka_unit_test(checks_run_in_the_contracts_order),
        cmocka_unit_test(accepts_what_the_contract_allows),
        cmocka_unit_test(a_bad_question_names_its_field),
        cmocka_unit_test(a_bad_request_names_its_cause),
        cmocka_unit_test(limits_are_exact_for_any_shape),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&memory);
    return failures;
}
