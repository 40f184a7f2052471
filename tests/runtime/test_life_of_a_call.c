/* A registered provider under admission, the breaker, deadlines and reloads, on a clock that only
 * the tests move. Calls overlap by nesting: `meanwhile` runs inside the provider. */
#include <math.h>
#include <string.h>

#include "providers/local.h"
#include "runtime/runtime.h"
#include "support/json.h"
#include "support/support.h"

#define OPTIONS(...) (&(sayso_call_options){.size = sizeof(sayso_call_options), __VA_ARGS__})
#define AGENTS                                                                                     \
    "agents: {defaults: {decisionModel: 'own/a'}, entries: {x: {decisionModel: 'own/x'}}}"

static const char request[] = "{\"state\":\"secret\",\"questions\":{\"q\":{\"type\":\"boolean\"}}}";
static const char sound_result[] =
    "{\"model\":\"m\",\"answers\":{\"q\":{\"type\":\"boolean\",\"probabilityTrue\":0.25}},"
    "\"usage\":{\"inputTokens\":7}}";

typedef struct {
    const char *reason; /* NULL for an answer */
    double retry_after_ms, takes_ms;
    const char *result;
    void (*meanwhile)(void);
    int bare_status; /* returned with no sayso_task call */
} behaviour;

static arena memory;
static sayso_runtime *runtime;
static const char *config_path;
static double now_ms;
static behaviour next;
static bool has_credentials;
static int evaluations, checked_status;
static double given_timeout_ms;
static const char *given_model, *given_agent, *latest_json;
static text_builder records;

static double read_clock(void) {
    return now_ms;
}

static int evaluate(void *context, sayso_task *task) {
    behaviour own = *(behaviour *)context;
    evaluations++;
    assert_string_equal(task->request, request);
    given_timeout_ms = task->timeout_ms;
    given_model = arena_format(&memory, "%s", task->model);
    given_agent = arena_format(&memory, "%s", task->agent ? task->agent : "");
    now_ms += own.takes_ms;
    if (own.meanwhile)
        own.meanwhile();
    checked_status = sayso_task_check(task);
    if (own.bare_status)
        return own.bare_status;
    if (own.reason)
        return sayso_task_fail(task, own.reason, NULL, own.retry_after_ms);
    const char *result = own.result ? own.result : sound_result;
    return sayso_task_answer(task, result, strlen(result));
}

static int is_ready(void *context) {
    (void)context;
    return has_credentials;
}

static void keep_record(void *context, const char *record) {
    text_append(context, text_of(record));
    failure_set(REASON_DISABLED, "The log used the library too.");
}

static const sayso_provider own = {
    .size = sizeof own,
    .id = "own",
    .models = "[{\"id\":\"a\",\"name\":\"A\",\"capabilities\":{\"questionTypes\":[\"boolean\","
              "\"boolean\"],\"maxQuestions\":8,\"confidence\":\"much\"}},{\"id\":\"a\"},"
              "{\"id\":\"b\",\"capabilities\":{\"questionTypes\":[\"sort\"]}}]",
    .context = &next,
    .evaluate = evaluate,
    .is_ready = is_ready,
};

static void configure(const char *members) {
    const char *whole = arena_format(&memory, "{%s}", members);
    write_file(config_path, whole, strlen(whole));
}

static void reload(const char *members) {
    configure(members);
    assert_ok(sayso_runtime_reload(runtime));
}

static int set_up(void **state) {
    (void)state;
    now_ms = 1000;
    evaluations = 0;
    has_credentials = true;
    records = (text_builder){.memory = &memory};
    config_path = arena_format(&memory, "%s/config.json5", scratch_folder(&memory));
    configure(AGENTS);
    const sayso_runtime_options options = {
        .config = config_path, .log = keep_record, .log_context = &records};
    provider *local;
    return local_provider_new(&local, SAYSO_PRECISION_FAST, 1) ||
           runtime_new(&runtime, &options, local, read_clock) ||
           sayso_register_provider(runtime, &own);
}

static int tear_down(void **state) {
    (void)state;
    sayso_runtime_free(runtime);
    arena_free(&memory);
    return 0;
}

/* "ok", the reason, or "rejected". */
static const char *ask(behaviour wanted, const sayso_call_options *options) {
    next = wanted;
    sayso_outcome *outcome;
    int status = sayso_decide(&outcome, runtime, request, strlen(request), options);
    const char *word = status == SAYSO_OK ? "ok"
                       : outcome          ? sayso_outcome_reason(outcome)
                                          : "rejected";
    latest_json = arena_format(&memory, "%s", outcome ? sayso_outcome_json(outcome) : "");
    sayso_outcome_free(outcome);
    return word;
}

#define expect_with(options, word, ...)                                                            \
    assert_string_equal(ask((behaviour){__VA_ARGS__}, options), word)
#define expect(word, ...) expect_with(NULL, word, __VA_ARGS__)
#define expect_sound(word) expect(word, .reason = NULL)

static void fail_times(int count) {
    while (count-- > 0)
        expect("transport", .reason = "transport");
}

static void assert_holds(const char *whole, const char *part) {
    if (!strstr(whole, json_text(&memory, "%s", part).bytes))
        fail_msg("expected %s in %s", part, whole);
}

static const char *report(int (*call)(char **, sayso_runtime *)) {
    char *json;
    assert_ok(call(&json, runtime));
    const char *copy = arena_format(&memory, "%s", json);
    sayso_string_free(json);
    return copy;
}

static const char *generation(void) {
    return arena_format(&memory, "%s", runtime_find_slot(runtime, "own")->generation.digits);
}

TEST(registration_is_checked) {
    static const struct {
        const char *id, *models;
    } refused[] = {{"own", NULL},   {"local", NULL}, {"onnx", NULL}, {"typesafe", NULL},
                   {NULL, NULL},    {"", NULL},      {" a", NULL},   {"a/b", NULL},
                   {"new", "[{}]"}, {"new", "{}"},   {"new", "["}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        sayso_provider other = own;
        other.id = refused[i].id;
        other.models = refused[i].models;
        assert_int_equal(sayso_register_provider(runtime, &other), SAYSO_INVALID);
    }
    const sayso_provider idle = {.size = sizeof idle, .id = "new"};
    assert_int_equal(sayso_register_provider(runtime, &idle), SAYSO_INVALID);
    assert_holds(report(sayso_model_list),
                 "{'reference':'own/a','provider':'own','id':'a','name':'A','capabilities':{"
                 "'questionTypes':['boolean'],'maxQuestions':8},'ready':true,'default':true},"
                 "{'reference':'own/b','provider':'own','id':'b','name':'b','capabilities':{},");
}

TEST(the_agent_selects_the_model_and_provenance_comes_back) {
    expect_with(OPTIONS(.agent = "x", .rubric_version = "v3"), "ok", .reason = NULL);
    assert_true(strcmp(given_model, "x") == 0 && strcmp(given_agent, "x") == 0);
    assert_holds(latest_json, arena_format(&memory,
                                           "'provenance':{'providerId':'own','rubricVersion':'v3',"
                                           "'runtimeGeneration':'%s'}",
                                           generation()));
    char *selected;
    assert_ok(sayso_model_selected(&selected, runtime, OPTIONS(.agent = "y")));
    assert_string_equal(selected, "own/a");
    sayso_string_free(selected);
    reload("agents: {}");
    require(sayso_model_selected(&selected, runtime, NULL) == SAYSO_UNAVAILABLE && !selected);
    expect_sound("disabled");
}

TEST(a_provider_that_breaks_the_contract_gives_an_error) {
    for (int i = 0; i < 3; i++) {
        expect("rejected", .reason = "deadline");
        expect("rejected", .reason = "tired");
        expect("rejected", .bare_status = SAYSO_UNAVAILABLE);
        expect("rejected", .bare_status = SAYSO_CANCELLED);
    }
    expect("invalid-response", .result = "{");
    expect("invalid-response", .result = "{\"model\":\"m\",\"answers\":{}}");
    expect_sound("ok");
    has_credentials = false;
    evaluations = 0;
    expect_sound("credentials-unavailable");
    assert_int_equal(evaluations, 0);
}

TEST(the_deadline_is_capped_and_beats_an_answer) {
    expect_with(OPTIONS(.timeout_ms = 1e9), "ok", .takes_ms = 29999);
    assert_true(given_timeout_ms == 30000 && checked_status == SAYSO_OK);
    expect_with(OPTIONS(.timeout_ms = 1e9), "deadline", .takes_ms = 30000);
    assert_int_equal(checked_status, SAYSO_UNAVAILABLE);
    expect_with(OPTIONS(.timeout_ms = 0.5), "ok", .takes_ms = 0.25);
    expect_with(OPTIONS(.timeout_ms = 0.5), "deadline", .takes_ms = 0.5, .reason = "transport");
    expect("deadline", .takes_ms = 30000, .bare_status = SAYSO_UNAVAILABLE);
}

TEST(three_failures_in_a_row_pause_a_provider_for_ten_seconds) {
    fail_times(2);
    expect_sound("ok");
    expect("rate-limited", .reason = "rate-limited");
    expect("invalid-response", .result = "{}");
    now_ms += 1e6; /* failures do not expire */
    fail_times(1);
    evaluations = 0;
    now_ms += 9999;
    expect_sound("circuit-open");
    assert_int_equal(evaluations, 0);
    now_ms += 1;
    fail_times(1);
    now_ms += 9999;
    expect_sound("circuit-open");
    now_ms += 1;
    expect_sound("ok");
    fail_times(2);
    expect_sound("ok");
}

TEST(what_the_caller_causes_never_opens_the_circuit) {
    for (int i = 0; i < 5; i++) {
        expect("deadline", .takes_ms = 30000, .reason = "transport");
        expect("unsupported-input", .reason = "unsupported-input", .retry_after_ms = 5000);
        expect("authentication", .reason = "authentication");
        expect("credentials-unavailable", .reason = "credentials-unavailable");
    }
    expect_sound("ok");
}

TEST(a_hint_opens_the_circuit_at_once_within_bounds) {
    static const double pauses[][2] = {{1, 10000}, {25000, 25000}, {1e9, 60000}};
    for (size_t i = 0; i < COUNT_OF(pauses); i++) {
        expect("rate-limited", .reason = "rate-limited", .retry_after_ms = pauses[i][0]);
        assert_null(strstr(latest_json, "retryAfter"));
        now_ms += pauses[i][1] - 1;
        expect_sound("circuit-open");
        now_ms += 1;
        expect_sound("ok");
    }
    static const double no_hints[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(no_hints); i++) {
        expect("rate-limited", .reason = "rate-limited", .retry_after_ms = no_hints[i]);
        expect_sound("ok");
    }
}

static void be_turned_away(void) {
    expect_sound("circuit-open");
}

static void open_the_circuit(void) {
    expect("rate-limited", .reason = "rate-limited", .retry_after_ms = 50000);
}

TEST(a_half_open_circuit_admits_one_trial_at_a_time) {
    fail_times(3);
    now_ms += 10000;
    expect("unsupported-input", .reason = "unsupported-input", .meanwhile = be_turned_away);
    expect("ok", .meanwhile = be_turned_away);
    expect("ok", .meanwhile = open_the_circuit); /* an older call's success closes it too */
    expect("rate-limited", .reason = "rate-limited", .retry_after_ms = 1,
           .meanwhile = open_the_circuit);
    now_ms += 49999;
    expect_sound("circuit-open");
}

static void ask_until_overloaded(void) {
    const char *word = ask((behaviour){.meanwhile = ask_until_overloaded}, OPTIONS(.agent = "x"));
    assert_true(strcmp(word, "ok") == 0 || strcmp(word, "overloaded") == 0);
}

TEST(calls_in_flight_are_limited_for_each_provider) {
    ask_until_overloaded();
    assert_int_equal(evaluations, 4);
    reload(AGENTS ", models: {providers: {own: {maxInFlight: 7}}}");
    ask_until_overloaded();
    assert_int_equal(evaluations, 4 + 7);
}

static const char *new_members;

static void reload_new_members(void) {
    reload(new_members);
}

TEST(a_reload_retires_only_the_calls_that_it_changes) {
    static const struct {
        const char *members, *agent, *model, *word;
    } rows[] = {
        {AGENTS ", gateway: {}, models: {providers: {own: {maxInFlight: 1}}}", NULL, NULL, "ok"},
        {"agents: {defaults: {decisionModel: 'own/a'}}", NULL, NULL, "ok"},
        {"agents: {defaults: {decisionModel: 'own/a'}}", "x", NULL, "retiring"},
        {"agents: {}", NULL, NULL, "retiring"},
        {"agents: {}", NULL, "own/a", "ok"},
        {AGENTS ", plugins: {enabled: false}", NULL, "own/a", "retiring"},
        {AGENTS ", plugins: {entries: {own: {enabled: false}}}", NULL, NULL, "retiring"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        reload(AGENTS);
        new_members = rows[i].members;
        expect_with(OPTIONS(.agent = rows[i].agent, .model = rows[i].model), rows[i].word,
                    .meanwhile = reload_new_members);
        assert_int_equal(checked_status == SAYSO_OK, strcmp(rows[i].word, "ok") == 0);
    }
}

static void turn_off_and_on(void) {
    reload(AGENTS ", plugins: {enabled: false}");
    reload(AGENTS);
}

TEST(new_settings_start_a_generation_and_a_failed_reload_changes_nothing) {
    const char *first = generation();
    fail_times(3);
    reload(AGENTS ", models: {providers: {other: {api: 'systemone'}}}");
    configure("agents: 5");
    assert_int_equal(sayso_runtime_reload(runtime), SAYSO_INVALID);
    expect_sound("circuit-open");
    assert_string_equal(generation(), first);
    turn_off_and_on();
    assert_string_not_equal(generation(), first);
    expect("retiring", .reason = "rate-limited", .retry_after_ms = 1, .meanwhile = turn_off_and_on);
    expect_sound("ok");
}

TEST(a_servers_generation_follows_its_address_and_key) {
    static const struct {
        const char *settings;
        bool is_new;
    } steps[] = {
        {"baseUrl: 'http://localhost/a', apiKey: 'one'", true},
        {"\n apiKey: 'one', baseUrl: 'http://localhost/a/', cost: 1", false},
        {"baseUrl: 'http://localhost/a', apiKey: 'two'", true},
        {"baseUrl: 'http://localhost/b', apiKey: 'two'", true},
    };
    const provider_slot *slot = runtime_find_slot(runtime, "typesafe");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        uuid before = slot->generation;
        reload(arena_format(&memory, "models: {providers: {typesafe: {%s}}}", steps[i].settings));
        assert_int_equal(strcmp(before.digits, slot->generation.digits) != 0, steps[i].is_new);
    }
    reload("models: {providers: {own: {api: 'systemone'}, gone: {api: 'systemone'}}}");
    expect_with(OPTIONS(.model = "own/a"), "ok", .reason = NULL); /* the registered one stays */
    reload("");
    assert_null(strstr(report(sayso_runtime_statistics), "gone"));
    expect_with(OPTIONS(.model = "gone/a"), "not-configured", .reason = NULL);
}

static void see_one_active(void) {
    assert_holds(report(sayso_runtime_statistics), "'activeRequests':1");
}

TEST(statistics_count_each_outcome) {
    expect("ok", .takes_ms = 5, .meanwhile = see_one_active);
    expect("ok", .takes_ms = 6);
    expect("rate-limited", .takes_ms = 7, .reason = "rate-limited", .retry_after_ms = 1);
    expect_sound("circuit-open");
    const char *statistics = report(sayso_runtime_statistics);
    assert_holds(statistics, arena_format(&memory,
                                          "{'providerId':'own','configured':true,'credentialReady':"
                                          "true,'callable':false,'runtimeGeneration':'%s',"
                                          "'recentSuccessAt':",
                                          generation()));
    assert_holds(statistics, "'activeRequests':0,'successCount':2,'totalLatencyMs':18,'usage':{"
                             "'inputTokens':14,'outputTokens':0},'reasons':{'rate-limited':1,"
                             "'circuit-open':1}}");
    assert_holds(statistics, "{'providerId':'local','configured':false,'credentialReady':true,"
                             "'callable':true,");
}

static size_t count_records(const char *part) {
    size_t count = 0;
    for (const char *at = text_built(&records).bytes; (at = strstr(at, part)); at++)
        count++;
    return count;
}

TEST(the_log_has_a_record_for_each_call_and_few_warnings) {
    expect_with(OPTIONS(.purpose = "decision_evaluate"), "ok", .takes_ms = 2.5);
    assert_string_equal(
        records.bytes,
        json_text(&memory,
                  "{'level':'debug','logger':'decisions','purposeRef':'df4266f7a68191892ad6c214',"
                  "'providerRef':'5b3975651c3cab92d044c096','modelRef':'ca978112ca1bbdcafac231b3',"
                  "'questionCount':1,'jsonInputBytes':%zu,'providerDispatched':true,"
                  "'latencyMs':2.5,'status':'ok','callerEffect':'not-observed',"
                  "'actualInputTokens':7,'actualOutputTokens':null}",
                  strlen(request))
            .bytes);
    expect_with(OPTIONS(.purpose = ""), "rejected", .reason = NULL);
    assert_error_says("purpose");
    assert_holds(records.bytes, "'providerDispatched':false,'latencyMs':0,'status':'rejected'");
    for (int i = 0; i < 4; i++)
        expect("unsupported-input", .reason = "unsupported-input", .takes_ms = 20000);
    assert_int_equal(count_records("\"reason\":\"unsupported-input\""), 4);
    assert_int_equal(count_records("\"warning\""), 2);
}

#define WITH_RUNTIME(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RUNTIME(registration_is_checked),
        WITH_RUNTIME(the_agent_selects_the_model_and_provenance_comes_back),
        WITH_RUNTIME(a_provider_that_breaks_the_contract_gives_an_error),
        WITH_RUNTIME(the_deadline_is_capped_and_beats_an_answer),
        WITH_RUNTIME(three_failures_in_a_row_pause_a_provider_for_ten_seconds),
        WITH_RUNTIME(what_the_caller_causes_never_opens_the_circuit),
        WITH_RUNTIME(a_hint_opens_the_circuit_at_once_within_bounds),
        WITH_RUNTIME(a_half_open_circuit_admits_one_trial_at_a_time),
        WITH_RUNTIME(calls_in_flight_are_limited_for_each_provider),
        WITH_RUNTIME(a_reload_retires_only_the_calls_that_it_changes),
        WITH_RUNTIME(new_settings_start_a_generation_and_a_failed_reload_changes_nothing),
        WITH_RUNTIME(a_servers_generation_follows_its_address_and_key),
        WITH_RUNTIME(statistics_count_each_outcome),
        WITH_RUNTIME(the_log_has_a_record_for_each_call_and_few_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
