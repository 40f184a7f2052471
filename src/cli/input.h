/* Requests from a file or standard input, in bounded memory. */
#ifndef SAYSO_CLI_INPUT_H
#define SAYSO_CLI_INPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "sayso.h"

/* One byte more than the library takes, so that it refuses whatever did not fit. */
#define INPUT_CAPACITY (SAYSO_MAX_REQUEST_BYTES + 1)

typedef struct {
    FILE *stream;
    const char *name;
    char *bytes; /* what was read last, in a buffer of INPUT_CAPACITY bytes */
    size_t length;
    size_t line; /* the number of the line that was read last, from 1 */
} input;

/* NULL and "-" are standard input. Whatever it returns, input_close must follow. */
int input_open(input *source, const char *path);
int input_read_all(input *source);

/* Reads the next line that is not blank, without its end. At the end, the length is 0. */
int input_read_line(input *source);
void input_close(input *source);

#endif
