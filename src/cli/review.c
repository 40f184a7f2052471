/* sayso review */
#include "commands.h"
#include "input.h"
#include "report.h"
#include "verdict.h"
#include "view.h"

static int review_whole(session *current, sayso_reviewer *reviewer, input *source) {
    static const int exit_statuses[] = {[SAYSO_ALLOW] = 0, [SAYSO_ASK] = 10, [SAYSO_DENY] = 11};
    TRY(input_read_all(source));
    sayso_decision decision;
    json_t *verdict;
    TRY(view_failure(
        verdict_get(&decision, &verdict, current, reviewer, source->bytes, source->length),
        current->wants_json));
    if (*verdict_text(verdict, "warning"))
        report_message("%s", verdict_text(verdict, "warning"));
    if (current->wants_json)
        report_value(json_incref(verdict));
    else
        verdict_view(verdict);
    json_decref(verdict);
    return exit_statuses[decision];
}

static int review_lines(session *current, sayso_reviewer *reviewer, input *source) {
    while (true) {
        TRY(input_read_line(source));
        if (source->length == 0)
            return SAYSO_OK;
        sayso_decision decision;
        json_t *verdict;
        int status =
            verdict_get(&decision, &verdict, current, reviewer, source->bytes, source->length);
        report_value(status == SAYSO_OK ? verdict : view_failure_json(status));
        TRY(report_flush());
    }
}

int run_review(session *current, const arguments *given) {
    const char *path;
    sayso_reviewer *reviewer;
    const sayso_reviewer_options options = {
        .size = sizeof options, .model = arguments_value(given, FLAG_REVIEWER), .log_as = "review"};
    TRY(arguments_operand(&path, given, "FILE"));
    TRY(session_read_timeout(&current->options.timeout_ms,
                             arguments_value(given, FLAG_REVIEW_TIMEOUT)));
    TRY(report_status(sayso_reviewer_new(&reviewer, current->runtime, &options)));
    input source;
    int status = input_open(&source, path);
    if (status == SAYSO_OK)
        status = (arguments_value(given, FLAG_LINES) ? review_lines
                                                     : review_whole)(current, reviewer, &source);
    input_close(&source);
    sayso_reviewer_free(reviewer);
    return status;
}
