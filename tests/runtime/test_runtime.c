#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "contract/answer.h"
#include "runtime/runtime.h"
#include "support/json.h"
#include "support/support.h"

#define OPTIONS(...) (&(sayso_call_options){.size = sizeof(sayso_call_options), __VA_ARGS__})

static const char request[] =
    "{\"state\":\"\",\"questions\":{\"c\":{\"type\":\"choice\",\"criteria\":{\"a\":null,\"b\":null}"
    "},"
    "\"s\":{\"type\":\"score\",\"criteria\":[null,null]},\"b\":{\"type\":\"boolean\"}}}";

static arena memory;
static sayso_runtime *runtime;
static sayso_outcome *outcome;
static sayso_cancel *cancel;

/* The fake provider. The model's name says how it behaves. */
static atomic_int evaluations, pulls, verifications;
static _Atomic double budget_ms;

static bool is(const provider_call *call, const char *trait) {
    return strstr(call->model, trait);
}

static json_t *fake_answer(const question *asked, const provider_call *call) {
    double probabilities[3] = {0};
    bool knows = is(call, "wise") && asked->type == QUESTION_CHOICE;
    size_t favourite = knows ? 1 : asked->option_count - 1;
    probabilities[0] = 0.25;
    probabilities[favourite] = is(call, "broken") ? 1.75 : 0.75;
    return answer_new(asked, probabilities);
}

static int fake_evaluate(json_t **result, provider *self, const batch *asked,
                         const provider_call *call) {
    (void)self;
    evaluations++;
    budget_ms = call->stop->deadline_ms - monotonic_ms();
    if (is(call, "signalled"))
        raise(SIGUSR1);
    while (is(call, "late") && !stop_due(call->stop))
        usleep(100);
    if (is(call, "crashing"))
        return error_failed("It crashed.");
    if (is(call, "missing")) {
        int status = error_unavailable(REASON_TRANSPORT, "No files.");
        snprintf(failure_latest()->pull, sizeof failure_latest()->pull, "local/part");
        return status;
    }
    json_t *answers = json_object();
    for (size_t i = 0; i < asked->question_count; i++)
        json_object_set_new(answers, asked->questions[i].id,
                            fake_answer(&asked->questions[i], call));
    *result = json_pack("{ss so s{si}}", "model", call->model, "answers", answers, "usage",
                        "inputTokens", 7);
    return SAYSO_OK;
}

static json_t *fake_list(provider *self) {
    (void)self;
    return json_pack("[{ss} {ss}]", "id", "fake", "id", "other");
}

static int fake_pull(provider *self, const provider_call *call) {
    (void)self;
    pulls++;
    budget_ms = call->stop->deadline_ms;
    call->progress(call->progress_context, call->model, 1, 1);
    return SAYSO_OK;
}

static int fake_verify(provider *self, const provider_call *call) {
    (void)self;
    verifications++;
    return error_unavailable(REASON_TRANSPORT, "%s is damaged.", call->model);
}

static void fake_free(provider *self) {
    test_free(self);
}

static int set_up(void **state) {
    (void)state;
    evaluations = pulls = verifications = 0;
    provider *fake = test_malloc(sizeof *fake);
    *fake = (provider){.evaluate = fake_evaluate,
                       .list_models = fake_list,
                       .pull = fake_pull,
                       .verify = fake_verify,
                       .free = fake_free};
    const sayso_runtime_options options = {.model = "local/fake", .config = ""};
    return runtime_new(&runtime, &options, fake, monotonic_ms) || sayso_cancel_new(&cancel);
}

static int tear_down(void **state) {
    (void)state;
    sayso_runtime_free(runtime);
    sayso_outcome_free(outcome);
    outcome = NULL;
    sayso_cancel_free(cancel);
    arena_free(&memory);
    return 0;
}

static int decide_on(const char *json, const sayso_call_options *options) {
    sayso_outcome_free(outcome);
    int status = sayso_decide(&outcome, runtime, json, strlen(json), options);
    assert_int_equal(outcome != NULL, status == SAYSO_OK || status == SAYSO_UNAVAILABLE);
    return status;
}

static void assert_unavailable(const sayso_call_options *options, const char *reason) {
    require(decide_on(request, options) == SAYSO_UNAVAILABLE);
    assert_string_equal(sayso_outcome_reason(outcome), reason);
}

TEST(answers_with_usage_and_provenance) {
    const char *generation = runtime_find_slot(runtime, "local")->generation.digits;
    assert_ok(decide_on(request, OPTIONS(.model = " onnx / a/b ", .rubric_version = "v2")));
    assert_string_equal(
        sayso_outcome_json(outcome),
        json_text(
            &memory,
            "{'status':'ok','result':{'model':'a/b','answers':{"
            "'c':{'type':'choice','choice':'b','probabilities':{'a':0.25,'b':0.75}},"
            "'s':{'type':'score','score':0.75,'probabilities':[0.25,0.75]},"
            "'b':{'type':'boolean','probabilityTrue':0.25}},'usage':{'inputTokens':7}},"
            "'provenance':{'providerId':'onnx','rubricVersion':'v2','runtimeGeneration':'%s'}}",
            generation)
            .bytes);
    assert_string_equal(sayso_outcome_request(outcome), request);
    assert_null(sayso_outcome_reason(outcome));
    assert_null(sayso_outcome_pull(outcome));
    regex_t shape;
    require(regcomp(&shape, "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$",
                    REG_EXTENDED) == 0);
    assert_int_equal(regexec(&shape, generation, 0, NULL, 0), 0);
    regfree(&shape);
}

TEST(accessors_read_answers_of_their_own_type) {
    const char *label;
    double number;
    assert_ok(decide_on(request, NULL));
    assert_ok(sayso_outcome_choice(&label, outcome, "c"));
    assert_string_equal(label, "b");
    require(sayso_outcome_score(&number, outcome, "s") == SAYSO_OK && number == 0.75);
    require(sayso_outcome_probability_true(&number, outcome, "b") == SAYSO_OK && number == 0.25);
    require(sayso_outcome_probability(&number, outcome, "c", "a") == SAYSO_OK && number == 0.25);
    require(sayso_outcome_probability(&number, outcome, "s", "1") == SAYSO_OK && number == 0.75);
    require(sayso_outcome_probability(&number, outcome, "b", "false") == SAYSO_OK &&
            number == 0.75);

    require(sayso_outcome_probability(&number, outcome, "c", "z") == SAYSO_INVALID &&
            isnan(number));
    require(sayso_outcome_choice(&label, outcome, "z") == SAYSO_INVALID && !label);
    require(sayso_outcome_score(&number, NULL, "s") == SAYSO_INVALID && isnan(number));
    require(sayso_outcome_score(&number, outcome, "b") == SAYSO_INVALID && isnan(number));
    assert_error_says("is a boolean, not a score");
}

TEST(a_failure_is_never_an_answer) {
    assert_unavailable(OPTIONS(.model = "local/missing"), "transport");
    assert_string_equal(
        sayso_outcome_json(outcome),
        json_text(&memory, "{'status':'unavailable','reason':'transport','guidance':'No files.'}")
            .bytes);
    assert_string_equal(sayso_outcome_pull(outcome), "local/part");
    assert_int_equal(pulls, 0);
    double number = 0;
    failure_set(REASON_DEADLINE, "Something else.");
    require(sayso_outcome_probability_true(&number, outcome, "b") == SAYSO_UNAVAILABLE);
    assert_true(isnan(number));
    assert_error_says("No files.");

    assert_unavailable(OPTIONS(.model = "local/broken"), "invalid-response");
    require(sayso_outcome_probability_true(&number, outcome, "b") == SAYSO_UNAVAILABLE);
    assert_null(sayso_outcome_pull(outcome));
    assert_unavailable(OPTIONS(.model = "Local/fake"), "not-configured");
    assert_int_equal(decide_on(request, OPTIONS(.model = "local/crashing")), SAYSO_FAILED);
}

TEST(a_bad_request_reaches_no_provider) {
    assert_int_equal(decide_on("{}", OPTIONS(.model = "local/missing")), SAYSO_INVALID);
    require(decide_on(repeated(&memory, "[", 99), OPTIONS(.model = "no/such")) ==
            SAYSO_UNAVAILABLE);
    assert_string_equal(sayso_outcome_reason(outcome), "unsupported-input");
    assert_null(sayso_outcome_pull(outcome));
    assert_int_equal(evaluations, 0);
}

TEST(options_are_checked_first) {
    const char *longest = repeated(&memory, "😀", 64);
    const char *too_long = arena_format(&memory, "a%s", longest);
    assert_ok(decide_on(request, OPTIONS(.purpose = longest, .rubric_version = longest)));
    const sayso_call_options *bad[] = {
        OPTIONS(.purpose = ""),
        OPTIONS(.purpose = too_long),
        OPTIONS(.rubric_version = too_long),
        OPTIONS(.rubric_version = "\xFF"),
        OPTIONS(.timeout_ms = -1),
        OPTIONS(.timeout_ms = NAN),
        OPTIONS(.timeout_ms = INFINITY),
        OPTIONS(.agent = " "),
        OPTIONS(.model = ""),
        OPTIONS(.model = "local"),
        OPTIONS(.model = "local/ "),
        OPTIONS(.model = "/fake"),
        OPTIONS(.model = repeated(&memory, "a/b", 171)),
        &(sayso_call_options){.model = "local/fake"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(decide_on(repeated(&memory, "[", 99), bad[i]), SAYSO_INVALID);

    sayso_runtime *refused;
    sayso_runtime_options wrong[] = {{.threads = -1}, {.precision = 2}, {.model = "auto"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        wrong[i].size = sizeof wrong[i];
        wrong[i].config = "";
        require(sayso_runtime_new(&refused, &wrong[i]) == SAYSO_INVALID && !refused);
    }
}

TEST(options_of_other_versions_work) {
    sayso_call_options older = {.size = offsetof(sayso_call_options, purpose), .purpose = ""};
    assert_ok(decide_on(request, &older));
    struct {
        sayso_call_options known;
        size_t added;
    } newer = {.known.size = sizeof newer};
    assert_ok(decide_on(request, &newer.known));
    newer.added = 1;
    assert_int_equal(decide_on(request, &newer.known), SAYSO_INVALID);
}

TEST(the_deadline_is_capped_and_beats_a_late_answer) {
    assert_ok(decide_on(request, NULL));
    assert_in_range(budget_ms, 20000, 30000);
    assert_ok(decide_on(request, OPTIONS(.timeout_ms = 1e9)));
    assert_in_range(budget_ms, 20000, 30000);
    assert_unavailable(OPTIONS(.model = "local/late-missing", .timeout_ms = 0.5), "deadline");
    assert_string_equal(sayso_outcome_pull(outcome), "local/part");
    assert_unavailable(OPTIONS(.model = "local/late", .timeout_ms = 0.5), "deadline");
    assert_null(sayso_outcome_pull(outcome));
}

TEST(failures_never_lock_local_models_out) {
    for (int i = 0; i < 10; i++) {
        assert_unavailable(OPTIONS(.model = "local/missing"), "transport");
        assert_string_equal(sayso_outcome_pull(outcome), "local/part");
        assert_unavailable(OPTIONS(.model = "local/broken"), "invalid-response");
    }
    assert_ok(decide_on(request, NULL));
}

static void cancel_on_signal(int number) {
    (void)number;
    sayso_cancel_trigger(cancel);
}

TEST(cancelling_beats_an_answer_and_the_deadline) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = cancel_on_signal}, NULL);
    assert_int_equal(decide_on(request, OPTIONS(.model = "local/signalled", .cancel = cancel,
                                                .timeout_ms = 1e-6)),
                     SAYSO_CANCELLED);
    assert_int_equal(decide_on("{}", OPTIONS(.cancel = cancel)), SAYSO_CANCELLED);
    assert_int_equal(evaluations, 1);
    assert_ok(decide_on(request, NULL));
}

/* Returns NULL if each call got its own answer, and the last was cancelled. */
static void *ask_until_cancelled(void *name) {
    char model[32];
    snprintf(model, sizeof model, "local/%s", (const char *)name);
    bool sound = true;
    for (int round = 0; round <= 50; round++) {
        sayso_outcome *own;
        bool last = round == 50;
        int status = sayso_decide(&own, runtime, request, strlen(request),
                                  OPTIONS(.model = last ? "local/late" : model, .cancel = cancel));
        sound &= last ? status == SAYSO_CANCELLED
                      : status == SAYSO_OK && strstr(sayso_outcome_json(own), name);
        sayso_outcome_free(own);
    }
    return sound ? NULL : name;
}

TEST(threads_share_a_runtime) {
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        require(pthread_create(&threads[i], NULL, ask_until_cancelled,
                               arena_format(&memory, "thread%zu", i)) == 0);
    while (evaluations < 51 * (int)COUNT_OF(threads))
        usleep(100);
    sayso_cancel_trigger(cancel);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
}

static void note_file(void *context, const char *file, uint64_t done, uint64_t total) {
    *(const char **)context = arena_format(&memory, "%s %d/%d", file, (int)done, (int)total);
}

TEST(lists_pulls_and_verifies) {
    char *list;
    assert_ok(sayso_model_list(&list, runtime));
    text local = json_text(&memory, "[{'reference':'local/"
                                    "fake','provider':'local','id':'fake','name':'fake','"
                                    "capabilities':{},'ready':true,'default':true},"
                                    "{'reference':'local/"
                                    "other','provider':'local','id':'other','name':'other','"
                                    "capabilities':{},'ready':true,'default':false},");
    assert_memory_equal(list, local.bytes, local.length);
    sayso_string_free(list);

    const char *noted = "";
    assert_ok(sayso_model_pull(
        runtime, OPTIONS(.timeout_ms = 1, .progress = note_file, .progress_context = &noted)));
    assert_string_equal(noted, "fake 1/1");
    assert_true(budget_ms == 0);
    assert_int_equal(sayso_model_verify(runtime, OPTIONS(.model = "onnx/other")),
                     SAYSO_UNAVAILABLE);
    assert_error_says("other is damaged");
    assert_int_equal(sayso_model_pull(runtime, OPTIONS(.model = "no/such")), SAYSO_UNAVAILABLE);
    assert_string_equal(sayso_last_reason(), "not-configured");
    assert_true(pulls == 1 && verifications == 1);
}

TEST(the_probe_checks_the_answers) {
    double warmup_ms, inference_ms;
    assert_ok(sayso_model_probe(&outcome, &warmup_ms, &inference_ms, runtime,
                                OPTIONS(.model = "local/wise")));
    assert_true(evaluations == 2 && warmup_ms > 0 && inference_ms > 0);
    sayso_outcome_free(outcome);
    require(sayso_model_probe(&outcome, &warmup_ms, &inference_ms, runtime, NULL) ==
            SAYSO_UNAVAILABLE);
    assert_string_equal(sayso_outcome_reason(outcome), "invalid-response");
    assert_error_says("\"topic\" wrong");
}

#define WITH_RUNTIME(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RUNTIME(answers_with_usage_and_provenance),
        WITH_RUNTIME(accessors_read_answers_of_their_own_type),
        WITH_RUNTIME(a_failure_is_never_an_answer),
        WITH_RUNTIME(a_bad_request_reaches_no_provider),
        WITH_RUNTIME(options_are_checked_first),
        WITH_RUNTIME(options_of_other_versions_work),
        WITH_RUNTIME(the_deadline_is_capped_and_beats_a_late_answer),
        WITH_RUNTIME(failures_never_lock_local_models_out),
        WITH_RUNTIME(cancelling_beats_an_answer_and_the_deadline),
        WITH_RUNTIME(threads_share_a_runtime),
        WITH_RUNTIME(lists_pulls_and_verifies),
        WITH_RUNTIME(the_probe_checks_the_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
