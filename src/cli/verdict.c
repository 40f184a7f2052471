#include "verdict.h"

#include "memory.h"
#include "report.h"
#include "terminal.h"

const char *verdict_text(const json_t *verdict, const char *key) {
    const char *string = json_string_value(json_object_get(verdict, key));
    return string ? string : "";
}

int verdict_get(sayso_decision *decision, json_t **out, session *current, sayso_reviewer *reviewer,
                const char *call, size_t length) {
    for (int pulls = 0;; pulls++) {
        char *json;
        TRY(sayso_review(decision, &json, reviewer, call, length, &current->options));
        *out = allocated(json_loads(json, 0, NULL));
        sayso_string_free(json);
        const char *lacking = verdict_text(*out, "pull");
        if (!*lacking || current->pull_failed || pulls == MOST_PULLS)
            return SAYSO_OK;
        report_message("Getting %s ready.", lacking);
        current->pull_failed =
            report_status(session_run(current, sayso_model_pull, lacking)) != SAYSO_OK;
        if (current->pull_failed)
            return SAYSO_OK;
        json_decref(*out);
    }
}

void verdict_view(const json_t *verdict) {
    static const struct {
        const char *before, *key, *after;
    } parts[] = {{"", "decision", ""},
                 {" by ", "by", ""},
                 {" ", "reviewer", ""},
                 {" (", "risk_level", " risk)"},
                 {" (failure: ", "failure", ")"},
                 {": ", "rationale", ""}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const char *value = verdict_text(verdict, parts[i].key);
        if (*value) {
            fputs(parts[i].before, stdout);
            terminal_put(stdout, value);
            fputs(parts[i].after, stdout);
        }
    }
    putchar('\n');
}
