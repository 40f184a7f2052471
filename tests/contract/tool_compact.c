/* Prints each line of JSON on standard input as compact JSON, in the environment's locale. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "contract/document.h"

int main(void) {
    setlocale(LC_NUMERIC, "");
    fprintf(stderr, "%.1f", 0.5); /* shows the test which locale took effect */
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        arena memory = {0};
        json_t *value;
        text compact;
        int status = document_parse(&value, &compact, &memory, (text){line, (size_t)length});
        puts(status == SAYSO_OK ? compact.bytes : sayso_last_error());
        json_decref(value);
        arena_free(&memory);
    }
    free(line);
    return 0;
}
