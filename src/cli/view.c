#include "view.h"

#include <stdlib.h>
#include <string.h>

#include "report.h"
#include "terminal.h"

enum { BAR_COLUMNS = 20, AS_WRITTEN = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL };

static json_t *unavailable_json(const char *reason, const char *guidance) {
    return json_pack("{ss ss ss}", "status", "unavailable", "reason", reason, "guidance", guidance);
}

json_t *view_failure_json(int status) {
    if (status == SAYSO_UNAVAILABLE)
        return unavailable_json(sayso_last_reason(), sayso_last_error());
    return json_pack("{ss ss}", "status", "error", "message", sayso_last_error());
}

int view_unavailable(const char *reason, const char *guidance, bool as_json) {
    if (as_json)
        report_value(unavailable_json(reason, guidance));
    report_unavailable(reason, guidance);
    return SAYSO_UNAVAILABLE;
}

int view_failure(int status, bool as_json) {
    if (status == SAYSO_UNAVAILABLE)
        return view_unavailable(sayso_last_reason(), sayso_last_error(), as_json);
    return report_status(status);
}

void view_entry(const json_t *entry) {
    const char *string = json_string_value(entry);
    if (string && strlen(string) == json_string_length(entry)) {
        terminal_put(stdout, string);
        return;
    }
    char *json = json_dumps(entry, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    terminal_put(stdout, json ? json : "");
    free(json);
}

/* Text comes after the bar, so that bars line up however long or wide it is. */
static void put_row(double probability, const char *label, const json_t *description) {
    fputs("  ", stdout);
    terminal_put_bar(stdout, probability, BAR_COLUMNS);
    printf(" %5.1f%%  ", 100 * probability);
    terminal_put(stdout, label);
    if (description && !json_is_null(description)) {
        fputs(": ", stdout);
        view_entry(description);
    }
    putchar('\n');
}

static void put_choice(const json_t *answer, const json_t *criteria) {
    view_entry(json_object_get(answer, "choice"));
    putchar('\n');
    const char *label;
    json_t *probability;
    json_object_foreach(json_object_get(answer, "probabilities"), label, probability) {
        put_row(json_number_value(probability), label, json_object_get(criteria, label));
    }
}

static void put_score(const json_t *answer, const json_t *criteria) {
    printf("%.2f on a scale of 0 to %zu\n", json_number_value(json_object_get(answer, "score")),
           json_array_size(criteria) - 1);
    size_t level;
    json_t *probability;
    json_array_foreach(json_object_get(answer, "probabilities"), level, probability) {
        char label[24];
        snprintf(label, sizeof label, "%zu", level);
        put_row(json_number_value(probability), label, json_array_get(criteria, level));
    }
}

static void put_boolean(const json_t *answer, const json_t *criteria) {
    double yes = json_number_value(json_object_get(answer, "probabilityTrue"));
    puts(yes == 0.5 ? "undecided" : yes > 0.5 ? "yes" : "no");
    put_row(yes, "yes", json_object_get(criteria, "true"));
    put_row(1 - yes, "no", json_object_get(criteria, "false"));
}

static void put_answer(const char *id, const json_t *question, const json_t *answer) {
    static const struct {
        const char *type;
        void (*put)(const json_t *answer, const json_t *criteria);
    } views[] = {{"choice", put_choice}, {"score", put_score}, {"boolean", put_boolean}};

    const json_t *instructions = json_object_get(question, "instructions");
    if (instructions && !json_is_null(instructions)) {
        view_entry(instructions);
        putchar('\n');
    }
    terminal_put(stdout, id);
    fputs(": ", stdout);
    for (size_t i = 0; i < sizeof views / sizeof *views; i++)
        if (strcmp(views[i].type, json_string_value(json_object_get(answer, "type"))) == 0)
            views[i].put(answer, json_object_get(question, "criteria"));
    putchar('\n');
}

static void put_answers(const sayso_outcome *outcome) {
    json_t *request = json_loads(sayso_outcome_request(outcome), AS_WRITTEN, NULL);
    json_t *reply = json_loads(sayso_outcome_json(outcome), AS_WRITTEN, NULL);
    const json_t *result = json_object_get(reply, "result");
    const char *id;
    json_t *question;
    json_object_foreach(json_object_get(request, "questions"), id, question) {
        put_answer(id, question, json_object_get(json_object_get(result, "answers"), id));
    }
    fputs("Answered by ", stdout);
    view_entry(json_object_get(json_object_get(reply, "provenance"), "providerId"));
    putchar('/');
    view_entry(json_object_get(result, "model"));
    putchar('\n');
    json_decref(request);
    json_decref(reply);
}

int view_outcome(int status, const sayso_outcome *outcome, bool as_json) {
    if (status != SAYSO_OK)
        return view_failure(status, as_json);
    if (as_json)
        report_json(sayso_outcome_json(outcome));
    else
        put_answers(outcome);
    return SAYSO_OK;
}
