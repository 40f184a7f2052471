/* sayso decide */
#include "commands.h"
#include "input.h"
#include "report.h"
#include "view.h"

static int decide_whole(session *current, input *source) {
    TRY(input_read_all(source));
    sayso_outcome *outcome;
    int status = session_decide(&outcome, current, source->bytes, source->length);
    view_outcome(status, outcome, current->wants_json);
    sayso_outcome_free(outcome);
    return status;
}

static int decide_lines(session *current, input *source) {
    while (true) {
        TRY(input_read_line(source));
        if (source->length == 0)
            return SAYSO_OK;
        sayso_outcome *outcome;
        int status = session_decide(&outcome, current, source->bytes, source->length);
        if (outcome)
            report_json(sayso_outcome_json(outcome));
        else
            report_value(view_failure_json(status));
        sayso_outcome_free(outcome);
        TRY(report_flush());
    }
}

int run_decide(session *current, const arguments *given) {
    const char *path;
    TRY(arguments_operand(&path, given, "FILE"));
    input source;
    int status = input_open(&source, path);
    if (status == SAYSO_OK)
        status =
            (arguments_value(given, FLAG_LINES) ? decide_lines : decide_whole)(current, &source);
    input_close(&source);
    return status;
}
