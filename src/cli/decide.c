/* sayso decide */
#include "commands.h"
#include "report.h"
#include "requests.h"
#include "view.h"

static int respond(session *current, const input *source, bool as_line, void *context) {
    (void)context;
    sayso_outcome *outcome;
    int status = session_decide(&outcome, current, source->bytes, source->length);
    if (!as_line)
        view_outcome(status, outcome, current->wants_json);
    else if (outcome)
        report_json(sayso_outcome_json(outcome));
    else
        report_value(view_failure_json(status));
    sayso_outcome_free(outcome);
    return status;
}

int run_decide(session *current, const arguments *given) {
    return requests_answer(current, given, respond, NULL);
}
