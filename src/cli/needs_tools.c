/* sayso needs-tools */
#include "commands.h"
#include "interrupt.h"
#include "report.h"
#include "requests.h"
#include "view.h"

static const char *member(const json_t *verdict, const char *key) {
    return json_string_value(json_object_get(verdict, key));
}

static int ask(json_t **verdict, session *current, const input *source) {
    int needed;
    char *details;
    interrupt_defer(current->cancel);
    int status = sayso_needs_tools(&needed, &details, current->runtime, source->bytes,
                                   source->length, &current->options);
    interrupt_resume();
    json_decref(*verdict);
    *verdict = details ? json_loads(details, 0, NULL) : NULL;
    sayso_string_free(details);
    return status;
}

static int respond(session *current, const input *source, bool as_line, void *context) {
    (void)context;
    json_t *verdict = NULL;
    int status = ask(&verdict, current, source);
    for (int pulls = 0; session_may_pull(current, member(verdict, "pull"), pulls); pulls++) {
        if (session_pull(current, member(verdict, "pull")) == SAYSO_OK)
            status = ask(&verdict, current, source);
        else
            json_object_set_new(verdict, "guidance", json_string(sayso_last_error()));
    }
    if (!verdict && !as_line)
        return report_status(status);
    if (!verdict) {
        verdict = view_failure_json(status);
        json_object_set_new(verdict, "needsTools", json_true());
    }
    if (!as_line && status == SAYSO_UNAVAILABLE)
        report_unavailable(member(verdict, "reason"), member(verdict, "guidance"));
    if (as_line || current->wants_json)
        report_value(json_incref(verdict));
    else
        printf("%s (%s).\n",
               json_is_true(json_object_get(verdict, "needsTools")) ? "Keep the tools"
                                                                    : "No tools are needed",
               member(verdict, "reason"));
    json_decref(verdict);
    return status;
}

int run_needs_tools(session *current, const arguments *given) {
    return requests_answer(current, given, respond, NULL);
}
