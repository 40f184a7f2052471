#include "cases.h"

#include <string.h>

#include "expected.h"
#include "input.h"
#include "memory.h"
#include "report.h"

enum { SHOWN_BAD_LINES = 10, STRICT = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL };

#define CASE_SHAPE "{\"state\": ..., \"questions\": {...}, \"expected\": {...}}"

static int parse_line(json_t **out, const input *source, const char *place) {
    if (source->length == INPUT_CAPACITY)
        return fail(SAYSO_INVALID, "%s: The line is over 16 MiB. Put one case on each line.",
                    place);
    json_error_t error;
    *out = json_loadb(source->bytes, source->length, STRICT, &error);
    /* Integers come first, since they keep long ids exact. */
    if (!*out && json_error_code(&error) == json_error_numeric_overflow)
        *out = json_loadb(source->bytes, source->length, STRICT | JSON_DECODE_INT_AS_REAL, &error);
    if (!*out)
        return fail(SAYSO_INVALID,
                    "%s, column %d: Not valid JSON: %s. Write each case as one JSON object on a "
                    "line of its own, in UTF-8; `jq -c '.[]'` converts an array.",
                    place, error.column, error.text);
    if (!json_is_object(*out))
        return fail(SAYSO_INVALID,
                    "%s: A case is one object, " CASE_SHAPE
                    ". To put an array's items on lines, use `jq -c '.[]'`.",
                    place);
    return SAYSO_OK;
}

/* The library checks the contract before it looks for the model, so a model that does not exist
 * gets a request checked and nothing run. */
static int check_request(sayso_runtime *runtime, const char *request, const char *place) {
    const sayso_call_options options = {.size = sizeof options, .model = "local/none"};
    sayso_outcome *outcome;
    int status = sayso_decide(&outcome, runtime, request, strlen(request), &options);
    sayso_outcome_free(outcome);
    return status == SAYSO_UNAVAILABLE ? SAYSO_OK
                                       : fail(status, "%s: %s", place, sayso_last_error());
}

static int add_expectation(labelled_case *out, rubric_list *rubrics, const json_t *questions,
                           const char *id, const json_t *written, const char *place) {
    const json_t *question = json_object_get(questions, id);
    if (!question)
        return fail(SAYSO_INVALID,
                    "%s: expected.%.100s matches no question. Use an id from `questions`.", place,
                    id);
    if (!written || json_is_null(written))
        return SAYSO_OK;
    expectation *next = &out->expected[out->expected_count++];
    next->rubric = rubric_intern(rubrics, id, question);
    if (!next->rubric) /* in a request too large for the library to check */
        return fail(SAYSO_INVALID, "%s: questions.%.100s.type must be choice, score or boolean.",
                    place, id);
    return expected_read(&next->option, next->rubric, written, place);
}

static int read_expectations(labelled_case *out, rubric_list *rubrics, const json_t *whole,
                             const char *place) {
    json_t *questions = json_object_get(whole, "questions");
    json_t *expected = json_object_get(whole, "expected"), *written;
    const char *id = json_object_iter_key(json_object_iter(questions));
    out->expected = new_array(expectation, json_object_size(questions));
    if (json_object_size(questions) == 1 && !json_is_object(expected))
        TRY(add_expectation(out, rubrics, questions, id, expected, place));
    const char *key;
    json_object_foreach(expected, key, written) {
        TRY(add_expectation(out, rubrics, questions, key, written, place));
    }
    if (out->expected_count == 0)
        return fail(SAYSO_INVALID,
                    "%s: No question has its right answer. Add \"expected\": {\"%.100s\": ANSWER}.",
                    place, id ? id : "ID");
    return SAYSO_OK;
}

static int read_call(labelled_case *out, const json_t *whole, const char *place) {
    static const char *const verdicts[] = {"allow", "ask", "deny", "stop"};
    const char *expected = json_string_value(json_object_get(whole, "expected"));
    for (size_t i = 0; expected && i < sizeof verdicts / sizeof *verdicts; i++)
        if (strcmp(expected, verdicts[i]) == 0)
            out->expected_verdict = verdicts[i];
    if (!out->expected_verdict)
        return fail(SAYSO_INVALID, "%s: expected must be allow, ask, deny or stop.", place);
    /* Building a prompt checks the call, and runs nothing. */
    char *messages;
    int status = sayso_review_messages(&messages, out->request, strlen(out->request), NULL);
    sayso_string_free(messages);
    return status == SAYSO_OK ? status : fail(SAYSO_INVALID, "%s: %s", place, sayso_last_error());
}

/* A call goes without its id and label, and without a session, so that no case affects another. */
static json_t *request_in(const json_t *whole, bool is_call) {
    static const char *const decision_keys[] = {"state", "questions", NULL},
                             *const call_keys[] = {"tool",   "arguments", "cwd", "conversation",
                                                   "reason", "hints",     NULL};
    json_t *request = json_object();
    for (const char *const *key = is_call ? call_keys : decision_keys; *key; key++)
        json_object_set(request, *key, json_object_get(whole, *key));
    return request;
}

static int add_case(case_set *cases, const json_t *whole, size_t line, sayso_runtime *runtime,
                    const char *place) {
    bool is_call = json_object_get(whole, "tool") && !json_object_get(whole, "questions");
    if (cases->count > 0 && is_call != cases->holds_calls)
        return fail(SAYSO_INVALID, "%s: Keep tool calls and decisions in separate files.", place);
    cases->holds_calls = is_call;
    if (cases->count == cases->capacity) {
        cases->capacity = 2 * cases->capacity + 1;
        cases->items = allocated(reallocarray(cases->items, cases->capacity, sizeof *cases->items));
    }
    json_t *request = request_in(whole, is_call);
    labelled_case *added = &cases->items[cases->count++];
    *added = (labelled_case){.line = line,
                             .id = json_incref(json_object_get(whole, "id")),
                             .request = allocated(json_dumps(request, JSON_COMPACT))};
    json_decref(request);
    if (is_call)
        return read_call(added, whole, place);
    TRY(check_request(runtime, added->request, place));
    TRY(read_expectations(added, &cases->rubrics, whole, place));
    cases->expected_count += added->expected_count;
    return SAYSO_OK;
}

/* Any line may have one, where files were joined. False if nothing else is on the line. */
static bool drop_byte_order_mark(input *source) {
    static const char mark[] = "\uFEFF";
    size_t size = strlen(mark);
    if (source->length < size || source->length == INPUT_CAPACITY ||
        memcmp(source->bytes, mark, size) != 0)
        return true;
    memset(source->bytes, ' ', size);
    source->bytes[source->length] = '\0';
    return strspn(source->bytes, " \t\r") < source->length;
}

static int read_case(case_set *cases, input *source, sayso_runtime *runtime) {
    if (!drop_byte_order_mark(source))
        return SAYSO_OK;
    char *place;
    if (asprintf(&place, "%s, line %zu", source->name, source->line) < 0)
        abort(); /* only for want of memory */
    json_t *whole = NULL;
    int status = parse_line(&whole, source, place);
    if (status == SAYSO_OK)
        status = add_case(cases, whole, source->line, runtime, place);
    json_decref(whole);
    free(place);
    return status;
}

static int read_lines(case_set *cases, input *source, sayso_runtime *runtime) {
    int bad_lines = 0;
    while (true) {
        TRY(input_read_line(source));
        if (source->length == 0)
            break;
        if (bad_lines == SHOWN_BAD_LINES)
            return fail(SAYSO_INVALID, "Stopped checking %s after %d bad lines.", source->name,
                        bad_lines);
        bad_lines += read_case(cases, source, runtime) != SAYSO_OK;
    }
    if (bad_lines == 0 && cases->count == 0)
        return fail(SAYSO_INVALID, "There are no cases in %s. Give one a line: " CASE_SHAPE ".",
                    source->name);
    return bad_lines ? SAYSO_INVALID : SAYSO_OK;
}

int cases_read(case_set *out, const char *path, sayso_runtime *runtime) {
    input source;
    int status = input_open(&source, path);
    *out = (case_set){.name = source.name};
    if (status == SAYSO_OK)
        status = read_lines(out, &source, runtime);
    input_close(&source);
    return status;
}

void cases_free(case_set *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        json_decref(cases->items[i].id);
        free(cases->items[i].request);
        free(cases->items[i].expected);
    }
    free(cases->items);
    rubric_list_free(&cases->rubrics);
}
