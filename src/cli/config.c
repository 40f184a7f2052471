/* sayso config */
#include <stdlib.h>

#include "commands.h"
#include "terminal.h"

enum { INDENT_COLUMNS = 2 };

static void put_members(json_t *object, int indent) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        printf("%*s", indent, "");
        terminal_put(stdout, key);
        if (json_object_size(value) > 0) {
            puts(":");
            put_members(value, indent + INDENT_COLUMNS);
            continue;
        }
        char *json = json_dumps(value, JSON_ENCODE_ANY);
        fputs(": ", stdout);
        terminal_put(stdout, json_string_length(value) > 0 ? json_string_value(value)
                             : json                        ? json
                                                           : "");
        putchar('\n');
        free(json);
    }
}

static void put_settings(json_t *settings) {
    put_members(settings, 0);
}

static json_t *taken(char *json) {
    json_t *value = json ? json_loads(json, JSON_ALLOW_NUL, NULL) : NULL;
    sayso_string_free(json);
    return value;
}

static int report_settings(char **out, sayso_runtime *runtime) {
    sayso_reviewer *reviewer;
    char *general = NULL, *approval = NULL;
    int status = sayso_reviewer_new(&reviewer, runtime, NULL);
    if (status == SAYSO_OK)
        status = sayso_reviewer_settings(&approval, reviewer);
    if (status == SAYSO_OK)
        status = sayso_runtime_settings(&general, runtime);
    sayso_reviewer_free(reviewer);
    json_t *settings = taken(general);
    json_object_set_new(settings, "approval", taken(approval));
    *out = json_dumps(settings, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(settings);
    return status;
}

int run_config(session *current, const arguments *given) {
    return session_show(current, given, report_settings, put_settings);
}
