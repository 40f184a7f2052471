#include "requests.h"

#include "report.h"

static int answer_whole(session *current, input *source, responder *respond, void *context) {
    TRY(input_read_all(source));
    return respond(current, source, false, context);
}

static int answer_lines(session *current, input *source, responder *respond, void *context) {
    while (true) {
        TRY(input_read_line(source));
        if (source->length == 0)
            return SAYSO_OK;
        respond(current, source, true, context);
        TRY(report_flush());
    }
}

int requests_answer(session *current, const arguments *given, responder *respond, void *context) {
    const char *path;
    TRY(arguments_operand(&path, given, "FILE"));
    input source;
    int status = input_open(&source, path);
    if (status == SAYSO_OK)
        status = (arguments_value(given, FLAG_LINES) ? answer_lines : answer_whole)(
            current, &source, respond, context);
    input_close(&source);
    return status;
}
