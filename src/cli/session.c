#include "session.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "interrupt.h"
#include "report.h"
#include "view.h"

static int read_precision(sayso_precision *out, const char *value) {
    if (value && strcmp(value, "exact") == 0)
        *out = SAYSO_PRECISION_EXACT;
    else if (value && strcmp(value, "fast") != 0)
        return fail(SAYSO_INVALID, "--precision is \"%s\". It must be fast or exact.", value);
    return SAYSO_OK;
}

/* NaN unless all of `value` is a finite number above 0. */
static double positive_number(const char *value) {
    char *end;
    double number = strtod(value, &end);
    return !*end && isfinite(number) && number > 0 ? number : NAN;
}

int session_read_count(int *out, const arguments *given, flag which) {
    const char *value = arguments_value(given, which);
    double count = value ? positive_number(value) : 0;
    if (count != floor(count) || count > INT_MAX)
        return fail(SAYSO_INVALID, "--%s is \"%s\". It must be a whole number above 0.",
                    flag_specs[which].name, value);
    *out = (int)count;
    return SAYSO_OK;
}

int session_read_timeout(double *out, const char *value) {
    *out = value ? positive_number(value) : 0;
    if (isnan(*out))
        return fail(
            SAYSO_INVALID,
            "--timeout is \"%s\". It must be a number of milliseconds above 0, such as 500.",
            value);
    return SAYSO_OK;
}

static void put_record(void *context, const char *record) {
    (void)context;
    progress_erase();
    fprintf(stderr, "%s\n", record);
}

static int read_log_level(sayso_log **out, const char *value) {
    if (value && strcasecmp(value, "debug") == 0)
        *out = put_record;
    else if (value && *value)
        return fail(SAYSO_INVALID, "SAYSO_LOG is \"%s\". Set it to debug, or unset it.", value);
    return SAYSO_OK;
}

bool session_wants_json(const arguments *given) {
    return arguments_value(given, FLAG_JSON) || !isatty(STDOUT_FILENO);
}

int session_open(session *current, const arguments *given, const char *model) {
    *current = (session){
        .wants_json = session_wants_json(given),
        .options = {.size = sizeof current->options,
                    .model = model,
                    .agent = arguments_value(given, FLAG_AGENT),
                    .purpose = "command-line",
                    .rubric_version = arguments_value(given, FLAG_RUBRIC_VERSION),
                    .progress = progress_update,
                    .progress_context = &current->bar},
    };
    sayso_runtime_options settings = {
        .size = sizeof settings, .model = model, .config = arguments_value(given, FLAG_CONFIG)};
    /* As with an unset shell variable: to read no file could send evidence to the wrong place. */
    if (settings.config && !*settings.config)
        return fail(SAYSO_INVALID, "--config is empty. Give it a file.");
    TRY(read_log_level(&settings.log, getenv("SAYSO_LOG")));
    TRY(read_precision(&settings.precision, arguments_value(given, FLAG_PRECISION)));
    TRY(session_read_count(&settings.threads, given, FLAG_THREADS));
    TRY(session_read_timeout(&current->options.timeout_ms, arguments_value(given, FLAG_TIMEOUT)));
    TRY(report_status(sayso_cancel_new(&current->cancel)));
    current->options.cancel = current->cancel;
    return report_status(sayso_runtime_new(&current->runtime, &settings));
}

void session_close(session *current) {
    sayso_runtime_free(current->runtime);
    sayso_cancel_free(current->cancel);
    sayso_string_free(current->model);
}

int session_select(session *current) {
    return view_failure(sayso_model_selected(&current->model, current->runtime, &current->options),
                        current->wants_json);
}

int session_show(session *current, const arguments *given, session_report *report,
                 void (*put_readable)(json_t *value)) {
    TRY(arguments_no_operand(given));
    char *json;
    TRY(report_status(report(&json, current->runtime)));
    if (current->wants_json) {
        report_json(json);
    } else {
        json_t *value = json_loads(json, 0, NULL);
        put_readable(value);
        json_decref(value);
    }
    sayso_string_free(json);
    return SAYSO_OK;
}

int session_run(session *current, session_job *job, const char *model) {
    sayso_call_options options = current->options;
    options.model = model;
    interrupt_defer(current->cancel);
    int status = job(current->runtime, &options);
    progress_end(&current->bar);
    interrupt_resume();
    return status;
}

static int ask_once(sayso_outcome **out, session *current, session_query *query, void *context) {
    interrupt_defer(current->cancel);
    int status = query(out, current, context);
    interrupt_resume();
    return status;
}

/* A model may lack several things, which come to light one at a time. */
bool session_may_pull(const session *current, const char *lacking, int earlier_pulls) {
    return lacking && earlier_pulls < MOST_PULLS && !current->pull_failed;
}

int session_pull(session *current, const char *lacking) {
    report_message("Getting %s ready.", lacking);
    int status = session_run(current, sayso_model_pull, lacking);
    current->pull_failed = status != SAYSO_OK;
    return status;
}

int session_ask(sayso_outcome **out, session *current, session_query *query, void *context) {
    int status = ask_once(out, current, query, context);
    for (int pulls = 0; session_may_pull(current, sayso_outcome_pull(*out), pulls); pulls++) {
        status = session_pull(current, sayso_outcome_pull(*out));
        sayso_outcome_free(*out);
        *out = NULL;
        if (status == SAYSO_OK)
            status = ask_once(out, current, query, context);
    }
    return status;
}

typedef struct {
    const char *bytes;
    size_t length;
} request_text;

static int query_decide(sayso_outcome **out, session *current, void *context) {
    const request_text *request = context;
    return sayso_decide(out, current->runtime, request->bytes, request->length, &current->options);
}

int session_decide(sayso_outcome **out, session *current, const char *request, size_t length) {
    return session_ask(out, current, query_decide, &(request_text){request, length});
}
