/* sayso eval */
#include <string.h>

#include "commands.h"
#include "memory.h"
#include "report.h"
#include "review_card.h"
#include "scorecard.h"
#include "scorecard_view.h"
#include "view.h"

typedef struct {
    const char **paths, **models;
    size_t file_count, model_count;
    case_set *files;
    json_t **cards; /* for each file, an array with each model's scorecard */
} evaluation;

static const char **values_of(size_t *count, const arguments *given, flag wanted,
                              const char *otherwise) {
    const char **values = new_array(const char *, given->count + 1);
    *count = 0;
    for (size_t i = 0; i < given->count; i++)
        if (given->items[i].flag == wanted)
            values[(*count)++] = given->items[i].value;
    if (*count == 0)
        values[(*count)++] = otherwise;
    return values;
}

static int read_files(evaluation *job, session *current) {
    int status = SAYSO_OK;
    for (size_t i = 0; i < job->file_count; i++)
        if (cases_read(&job->files[i], job->paths[i], current->runtime) != SAYSO_OK)
            status = SAYSO_INVALID;
    for (size_t i = 1; i < job->file_count && status == SAYSO_OK; i++)
        if (job->files[i].holds_calls != job->files[0].holds_calls)
            status = fail(SAYSO_INVALID, "Evaluate tool calls and decisions in separate runs.");
    return status;
}

/* A pull also loads the model, which keeps that out of the latencies. */
static int prepare(evaluation *job, session *current) {
    int status = session_select(current);
    if (!job->models[0])
        job->models[0] = current->model;
    for (size_t i = 0; i < job->model_count && status == SAYSO_OK; i++)
        status = view_failure(session_run(current, sayso_model_pull, job->models[i]),
                              current->wants_json);
    return status;
}

/* The first refusal that the input did not cause, or NULL. */
static json_t *find_outage(const trial *run) {
    const char *reason;
    json_t *refusal;
    json_object_foreach(run->refusals, reason, refusal) {
        if (strcmp(reason, "unsupported-input") != 0)
            return refusal;
    }
    return NULL;
}

static int run_model(evaluation *job, session *current, const char *model) {
    int status = SAYSO_OK;
    size_t answered = 0;
    json_t *outage = NULL;
    for (size_t i = 0; i < job->file_count && status == SAYSO_OK; i++) {
        trial run;
        status = trial_run(&run, current, &job->files[i], model);
        if (status == SAYSO_OK)
            json_array_append_new(job->cards[i], scorecard_new(&run));
        answered += run.answered_cases;
        outage = outage ? outage : json_incref(find_outage(&run));
        trial_free(&run);
    }
    if (status == SAYSO_OK && answered == 0 && outage) {
        report_message("%s answered no case.", model);
        status = view_unavailable(json_string_value(json_object_get(outage, "reason")),
                                  json_string_value(json_object_get(outage, "guidance")),
                                  current->wants_json);
    }
    json_decref(outage);
    return status;
}

static int run_chain(evaluation *job, session *current, const char *model) {
    for (size_t i = 0; i < job->file_count; i++)
        TRY(review_card_add(job->cards[i], current, &job->files[i], model));
    return SAYSO_OK;
}

static void show_json(const evaluation *job) {
    json_t *reports = json_array();
    for (size_t i = 0; i < job->file_count; i++) {
        json_t *name = json_string(job->files[i].name); /* NULL unless it is UTF-8 */
        json_array_append_new(reports,
                              json_pack("{so? sI sO}", "file", name, "cases",
                                        (json_int_t)job->files[i].count, "models", job->cards[i]));
    }
    report_value(json_pack("{ss so}", "status", "ok", "reports", reports));
}

static void show_tables(const evaluation *job) {
    for (size_t i = 0; i < job->file_count; i++) {
        fputs(i ? "\n" : "", stdout);
        (job->files[i].holds_calls ? review_card_view : scorecard_view)(
            job->files[i].name, job->files[i].count, job->cards[i]);
    }
}

static int evaluate(evaluation *job, session *current) {
    TRY(read_files(job, current));
    bool holds_calls = job->files[0].holds_calls;
    if (!holds_calls)
        TRY(prepare(job, current));
    for (size_t i = 0; i < job->model_count; i++)
        TRY((holds_calls ? run_chain : run_model)(job, current, job->models[i]));
    (current->wants_json ? show_json : show_tables)(job);
    return SAYSO_OK;
}

int run_eval(session *current, const arguments *given) {
    evaluation job;
    job.paths = values_of(&job.file_count, given, FLAG_NONE, "-");
    job.models = values_of(&job.model_count, given, FLAG_MODEL, NULL);
    job.files = new_array(case_set, job.file_count);
    job.cards = new_array(json_t *, job.file_count);
    for (size_t i = 0; i < job.file_count; i++)
        job.cards[i] = json_array();
    int status = evaluate(&job, current);
    for (size_t i = 0; i < job.file_count; i++) {
        cases_free(&job.files[i]);
        json_decref(job.cards[i]);
    }
    free(job.cards);
    free(job.files);
    free(job.models);
    free(job.paths);
    return status;
}
