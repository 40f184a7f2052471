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

int run_config(session *current, const arguments *given) {
    return session_show(current, given, sayso_runtime_settings, put_settings);
}
