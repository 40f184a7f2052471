#include "trial.h"

#include <string.h>
#include <time.h>

#include "memory.h"
#include "report.h"

static int read_choice(mark *out, const sayso_outcome *outcome) {
    const char *label;
    TRY(sayso_outcome_choice(&label, outcome, out->rubric->id));
    out->answer = rubric_option(out->rubric, label);
    return sayso_outcome_probability(&out->probability, outcome, out->rubric->id, label);
}

static int read_score(mark *out, const sayso_outcome *outcome) {
    for (size_t level = 0; level < rubric_size(out->rubric); level++) {
        double probability;
        TRY(sayso_outcome_probability(&probability, outcome, out->rubric->id,
                                      rubric_label(out->rubric, level)));
        if (probability > out->probability) {
            out->probability = probability;
            out->answer = level;
        }
    }
    return sayso_outcome_score(&out->score, outcome, out->rubric->id);
}

static int read_boolean(mark *out, const sayso_outcome *outcome) {
    double yes;
    TRY(sayso_outcome_probability_true(&yes, outcome, out->rubric->id));
    out->answer = yes > 0.5 ? OPTION_TRUE : OPTION_FALSE;
    out->probability = yes > 0.5 ? yes : 1 - yes;
    return SAYSO_OK;
}

/* `answers` is NULL for a refusal. */
static int add_marks(trial *run, const labelled_case *asked, const sayso_outcome *answers) {
    static int (*const readers[])(mark *,
                                  const sayso_outcome *) = {[RUBRIC_CHOICE] = read_choice,
                                                            [RUBRIC_SCORE] = read_score,
                                                            [RUBRIC_BOOLEAN] = read_boolean};
    for (size_t i = 0; i < asked->expected_count; i++) {
        mark *added = &run->marks[run->mark_count++];
        *added = (mark){.source = asked,
                        .rubric = asked->expected[i].rubric,
                        .expected = asked->expected[i].option,
                        .refused = !answers};
        if (answers)
            TRY(readers[added->rubric->type](added, answers));
    }
    return SAYSO_OK;
}

static void add_refusal(trial *run, size_t line) {
    const char *reason = sayso_last_reason();
    if (!json_object_get(run->refusals, reason))
        json_object_set_new(run->refusals, reason,
                            json_pack("{ss si sI ss}", "reason", reason, "cases", 0, "firstLine",
                                      (json_int_t)line, "guidance", sayso_last_error()));
    json_t *cases = json_object_get(json_object_get(run->refusals, reason), "cases");
    json_integer_set(cases, json_integer_value(cases) + 1);
}

double trial_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

typedef struct {
    const char *model, *request;
    double elapsed_ms;
} timed_request;

static int query_timed(sayso_outcome **out, session *current, void *context) {
    timed_request *asked = context;
    sayso_call_options options = current->options;
    options.model = asked->model;
    double start = trial_now_ms();
    int status =
        sayso_decide(out, current->runtime, asked->request, strlen(asked->request), &options);
    asked->elapsed_ms = trial_now_ms() - start;
    return status;
}

static int run_case(trial *run, session *current, const labelled_case *asked) {
    timed_request timed = {.model = run->model, .request = asked->request};
    sayso_outcome *outcome;
    int status = session_ask(&outcome, current, query_timed, &timed);
    if (status == SAYSO_OK) {
        run->latencies_ms[run->answered_cases++] = timed.elapsed_ms;
        status = add_marks(run, asked, outcome);
    } else if (status == SAYSO_UNAVAILABLE) {
        add_refusal(run, asked->line);
        status = add_marks(run, asked, NULL);
    }
    sayso_outcome_free(outcome);
    return status;
}

int trial_run(trial *out, session *current, const case_set *cases, const char *model) {
    *out = (trial){.model = model,
                   .marks = new_array(mark, cases->expected_count),
                   .latencies_ms = new_array(double, cases->count),
                   .refusals = json_object()};
    int status = SAYSO_OK;
    for (size_t i = 0; i < cases->count && status == SAYSO_OK; i++) {
        progress_count(model, i, cases->count);
        status = run_case(out, current, &cases->items[i]);
    }
    progress_erase();
    return report_status(status);
}

void trial_free(trial *run) {
    free(run->marks);
    free(run->latencies_ms);
    json_decref(run->refusals);
}
