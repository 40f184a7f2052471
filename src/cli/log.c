/* sayso log */
#include "commands.h"
#include "memory.h"
#include "report.h"
#include "verdict.h"
#include "view.h"

enum { USUAL_LIMIT = 50 };

static void put_entry(const json_t *entry) {
    static const char *const heading[] = {"time", "source", "cwd"};
    for (size_t i = 0; i < sizeof heading / sizeof *heading; i++) {
        fputs(i ? "  " : "", stdout);
        view_entry(json_object_get(entry, heading[i]));
    }
    const json_t *given = json_object_get(entry, "arguments");
    const json_t *command = json_object_get(given, "command");
    fputs("\n  ", stdout);
    view_entry(json_object_get(entry, "tool"));
    fputs(": ", stdout);
    view_entry(command ? command : given);
    fputs("\n  ", stdout);
    verdict_view(entry);
    puts(json_object_get(entry, "ran") ? "  It then ran.\n" : "");
}

static void put_suggestion(const json_t *suggestion) {
    printf("// Let run %.0f times:\n", json_number_value(json_object_get(suggestion, "times")));
    view_entry(json_object_get(suggestion, "rule"));
    puts(",");
}

static void put_each(const char *json, void (*put)(const json_t *), const char *if_none) {
    json_t *items = allocated(json_loads(json, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL));
    for (size_t i = 0; i < json_array_size(items); i++)
        put(json_array_get(items, i));
    if (json_array_size(items) == 0)
        puts(if_none);
    json_decref(items);
}

int run_log(session *current, const arguments *given) {
    int limit;
    char *json;
    bool suggests = arguments_value(given, FLAG_SUGGEST);
    TRY(arguments_no_operand(given));
    TRY(session_read_count(&limit, given, FLAG_LIMIT));
    TRY(view_failure(suggests ? sayso_review_suggestions(&json)
                              : sayso_review_log(&json, limit ? (size_t)limit : USUAL_LIMIT),
                     current->wants_json));
    if (current->wants_json)
        report_json(json);
    else if (suggests)
        put_each(json, put_suggestion, "No call has been asked about and let run three times yet.");
    else
        put_each(json, put_entry, "There are no verdicts yet. See `sayso hook --help`.");
    sayso_string_free(json);
    return SAYSO_OK;
}
