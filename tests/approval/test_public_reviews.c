#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "sayso.h"
#include "support/support.h"

#define CALL(command, more)                                                                        \
    "{\"tool\":\"Bash\",\"arguments\":{\"command\":\"" command "\"}" more "}"
#define IN_SESSION ",\"sessionId\":\"s\""

typedef struct {
    const char *answer; /* NULL for none */
    int status, calls;
    char seen[4096];
} script;

typedef struct {
    arena memory;
    sayso_runtime *runtime;
    sayso_reviewer *reviewer;
} desk;

static int play(void *context, const char *call, sayso_reply *reply) {
    script *self = context;
    self->calls++;
    strncpy(self->seen, call, sizeof self->seen - 1);
    /* A careless callback, which does not pass on that its answer was refused. */
    if (self->answer && sayso_reply_set(reply, self->answer, strlen(self->answer)) != SAYSO_OK)
        return SAYSO_OK;
    return self->status;
}

static desk open_desk(const char *config, sayso_reviewer_options options) {
    desk self = {0};
    const char *path = arena_format(&self.memory, "%s/config.json5", scratch_folder(&self.memory));
    write_file(path, config, strlen(config));
    options.size = sizeof options;
    const sayso_runtime_options settings = {.size = sizeof settings, .config = path};
    assert_ok(sayso_runtime_new(&self.runtime, &settings));
    assert_ok(sayso_reviewer_new(&self.reviewer, self.runtime, &options));
    return self;
}

static desk desk_with_person(const char *config, script *person) {
    return open_desk(config,
                     (sayso_reviewer_options){.members = &(sayso_member){"person", play, person},
                                              .member_count = 1});
}

static void close_desk(desk *self) {
    sayso_reviewer_free(self->reviewer);
    sayso_runtime_free(self->runtime);
    arena_free(&self->memory);
}

static void expect(desk *at, const char *call, sayso_decision wanted, const char *part) {
    sayso_decision decision;
    char *verdict;
    assert_ok(sayso_review(&decision, &verdict, at->reviewer, call, strlen(call), NULL));
    if (decision != wanted || !strstr(verdict, part))
        fail_msg("%s got %s", call, verdict);
    sayso_string_free(verdict);
}

TEST(a_callback_gets_what_is_left_and_may_remember) {
    script person = {.answer = "{\"decision\":\"allow\",\"remember\":true}"};
    desk at = desk_with_person("{approval: {rules: [{tool: 'own', decision: 'ask'}]}}", &person);
    expect(&at, CALL("ls", ""), SAYSO_ALLOW, "effects");
    expect(&at, CALL("rm -rf /", ""), SAYSO_DENY, "effects");
    expect(&at, "{\"tool\":\"own\",\"arguments\":{}}", SAYSO_ASK, "\"by\":\"rule\"");
    assert_int_equal(person.calls, 0);
    expect(&at, CALL("git push --force", IN_SESSION), SAYSO_ALLOW, "\"by\":\"callback\"");
    assert_non_null(strstr(person.seen, "\"findings\":[{\"risk_level\":\"high\""));
    expect(&at, CALL("git push --force", IN_SESSION), SAYSO_ALLOW, "\"by\":\"session\"");
    person.answer = NULL;
    expect(&at, CALL("git push --force", ""), SAYSO_ASK, "\"by\":\"effects\"");
    close_desk(&at);
}

TEST(a_callback_that_fails_never_allows) {
    script failures[] = {{.answer = "{\"decision\":\"allow\"}", .status = SAYSO_FAILED},
                         {.answer = "{\"decision\":\"yes\"}"},
                         {.answer = "allow"}};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        desk at = desk_with_person("{}", &failures[i]);
        expect(&at, CALL("make", ""), SAYSO_DENY, "\"failure\"");
        close_desk(&at);
        at = desk_with_person(
            "{approval: {chain: [{callback: 'person', abstainOnFailure: true}, 'effects']}}",
            &failures[i]);
        expect(&at, CALL("make", ""), SAYSO_ASK, "\"failure\"");
        expect(&at, CALL("ls", ""), SAYSO_ALLOW, "effects");
        assert_int_equal(failures[i].calls, 3);
        close_desk(&at);
    }
    desk at = open_desk("{approval: {chain: [{callback: 'absent'}]}}", (sayso_reviewer_options){0});
    expect(&at, CALL("ls", ""), SAYSO_DENY, "not-configured");
    close_desk(&at);
}

TEST(an_approval_ignores_only_the_order_of_keys) {
#define OWN(arguments, cwd)                                                                        \
    "{\"tool\":\"own\",\"arguments\":{" arguments "},\"cwd\":\"" cwd "\"" IN_SESSION "}"
    const char approved[] = OWN("\"id\":9007199254740993,\"b\":2", "/a"), lone[] = CALL("make", "");
    desk at = open_desk("{}", (sayso_reviewer_options){0});
    assert_ok(sayso_review_approve(at.reviewer, approved, strlen(approved)));
    expect(&at, OWN("\"b\":2,\"id\":9007199254740993", "/a"), SAYSO_ALLOW, "session");
    expect(&at, OWN("\"id\":9007199254740992,\"b\":2", "/a"), SAYSO_ASK, "default");
    expect(&at, OWN("\"id\":9007199254740993,\"b\":2", "/b"), SAYSO_ASK, "default");
    assert_int_equal(sayso_review_approve(at.reviewer, lone, strlen(lone)), SAYSO_INVALID);
    close_desk(&at);
}

static int note_request(void *context, sayso_task *task) {
    *(bool *)context = strstr(task->request, "Ship it today");
    return sayso_task_fail(task, "transport", NULL, 0);
}

TEST(history_is_fetched_only_for_a_model) {
    script history = {.answer = "[{\"role\":\"user\",\"content\":\"Ship it today\"}]"};
    desk at =
        open_desk("{}", (sayso_reviewer_options){
                            .model = "own/judge", .history = play, .history_context = &history});
    bool was_told = false;
    const sayso_provider own = {
        .size = sizeof own, .id = "own", .context = &was_told, .evaluate = note_request};
    assert_ok(sayso_register_provider(at.runtime, &own));
    expect(&at, CALL("ls", ""), SAYSO_ALLOW, "effects");
    assert_int_equal(history.calls, 0);
    expect(&at, CALL("make", ""), SAYSO_DENY, "transport");
    assert_true(was_told);
    close_desk(&at);
}

TEST(a_cancelled_review_has_no_verdict) {
    desk at = open_desk("{}", (sayso_reviewer_options){0});
    const char call[] = CALL("ls", "");
    sayso_cancel *cancel;
    assert_ok(sayso_cancel_new(&cancel));
    sayso_cancel_trigger(cancel);
    const sayso_call_options options = {.size = sizeof options, .cancel = cancel};
    sayso_decision decision = SAYSO_ALLOW;
    char *verdict;
    assert_int_equal(sayso_review(&decision, &verdict, at.reviewer, call, strlen(call), &options),
                     SAYSO_CANCELLED);
    assert_true(decision == SAYSO_DENY && !verdict);
    sayso_cancel_free(cancel);
    close_desk(&at);
}

TEST(the_parts_for_ones_own_model) {
    const char call[] = CALL("make", ""), allow[] = "Fine: {\"outcome\":\"allow\"}";
    char *json;
    sayso_decision decision;
    assert_true(strlen(sayso_review_instructions()) > 0);
    assert_ok(sayso_review_messages(&json, call, strlen(call), "Be wary."));
    assert_true(strstr(json, "{\"system\":\"Be wary.") && strstr(json, "make"));
    sayso_string_free(json);
    assert_ok(sayso_review_parse(&decision, &json, call, strlen(call), allow, strlen(allow)));
    assert_true(decision == SAYSO_ALLOW && strstr(json, "\"risk_level\":\"low\""));
    sayso_string_free(json);
    assert_int_equal(sayso_review_parse(&decision, &json, call, strlen(call), "yes", 3),
                     SAYSO_UNAVAILABLE);
    assert_true(decision == SAYSO_DENY && !json);
}

/* The program answers hooks in a child process, where no leak would show. */
TEST(a_hook_in_this_process) {
#define EVENT(name)                                                                                \
    "{\"hook_event_name\":\"" name "\",\"session_id\":\"s\",\"tool_name\":\"Bash\","               \
    "\"tool_input\":{\"command\":\"git push --force\"}}"
    const char *const exchanges[][2] = {
        {EVENT("PreToolUse"), "\"ask\""}, {EVENT("PostToolUse"), ""}, {"{", "\"deny\""}};
    const sayso_hook_options options = {.size = sizeof options, .host = "claude", .config = ""};
    arena memory = {0};
    setenv("SAYSO_HOME", scratch_folder(&memory), 1);
    char *json;
    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        assert_ok(sayso_hook_answer(&json, &options, exchanges[i][0], strlen(exchanges[i][0])));
        assert_true(*exchanges[i][1] ? strstr(json, exchanges[i][1]) != NULL : !*json);
        sayso_string_free(json);
    }
    assert_ok(sayso_review_log(&json, 9));
    assert_non_null(strstr(json, "\"ran\":true"));
    sayso_string_free(json);
    arena_free(&memory);
}

static void *review_often(void *at) {
    for (int i = 0; i < 50; i++)
        expect(at, CALL("make", IN_SESSION), SAYSO_ALLOW, "session");
    return NULL;
}

TEST(threads_share_a_reviewer) {
    const char call[] = CALL("make", IN_SESSION);
    desk at = open_desk("{}", (sayso_reviewer_options){0});
    assert_ok(sayso_review_approve(at.reviewer, call, strlen(call)));
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, review_often, &at);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    close_desk(&at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callback_gets_what_is_left_and_may_remember),
        cmocka_unit_test(a_callback_that_fails_never_allows),
        cmocka_unit_test(an_approval_ignores_only_the_order_of_keys),
        cmocka_unit_test(history_is_fetched_only_for_a_model),
        cmocka_unit_test(a_cancelled_review_has_no_verdict),
        cmocka_unit_test(the_parts_for_ones_own_model),
        cmocka_unit_test(a_hook_in_this_process),
        cmocka_unit_test(threads_share_a_reviewer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
