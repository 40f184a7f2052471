/* sayso review */
#include "commands.h"
#include "report.h"
#include "requests.h"
#include "verdict.h"
#include "view.h"

static int respond(session *current, const input *source, bool as_line, void *reviewer) {
    static const int exit_statuses[] = {[SAYSO_ALLOW] = 0, [SAYSO_ASK] = 10, [SAYSO_DENY] = 11};
    sayso_decision decision;
    json_t *verdict;
    int status = verdict_get(&decision, &verdict, current, reviewer, source->bytes, source->length);
    if (as_line) {
        report_value(status == SAYSO_OK ? verdict : view_failure_json(status));
        return status;
    }
    TRY(view_failure(status, current->wants_json));
    if (*verdict_text(verdict, "warning"))
        report_message("%s", verdict_text(verdict, "warning"));
    if (current->wants_json)
        report_value(json_incref(verdict));
    else
        verdict_view(verdict);
    json_decref(verdict);
    return exit_statuses[decision];
}

int run_review(session *current, const arguments *given) {
    sayso_reviewer *reviewer;
    const sayso_reviewer_options options = {
        .size = sizeof options, .model = arguments_value(given, FLAG_REVIEWER), .log_as = "review"};
    TRY(session_read_timeout(&current->options.timeout_ms,
                             arguments_value(given, FLAG_REVIEW_TIMEOUT)));
    TRY(report_status(sayso_reviewer_new(&reviewer, current->runtime, &options)));
    int status = requests_answer(current, given, respond, reviewer);
    sayso_reviewer_free(reviewer);
    return status;
}
