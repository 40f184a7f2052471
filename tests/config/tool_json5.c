/* Reads one JSON5 document a line, in hexadecimal, and prints its JSON or "error: MESSAGE". */
#include <stdio.h>
#include <stdlib.h>

#include "config/json5.h"
#include "contract/compact.h"

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        arena memory = {0};
        size_t size = (size_t)length / 2;
        char *bytes = arena_new(&memory, char, size);
        for (size_t i = 0; i < size; i++)
            bytes[i] = (char)strtol((char[]){line[2 * i], line[2 * i + 1], '\0'}, NULL, 16);
        json5 *document;
        if (json5_parse(&document, &memory, "FILE", (text){bytes, size}) == SAYSO_OK) {
            json_t *value = json5_to_json(document);
            puts(compact_json(&memory, value).bytes);
            json_decref(value);
        } else {
            json_t *quoted = json_string(sayso_last_error());
            printf("error: %s\n", compact_json(&memory, quoted).bytes);
            json_decref(quoted);
        }
        arena_free(&memory);
    }
    free(line);
    return 0;
}
