/* Users' text on a terminal, where it must stay text. */
#ifndef SAYSO_CLI_TERMINAL_H
#define SAYSO_CLI_TERMINAL_H

#include <stdio.h>

/* Writes UTF-8 with each control character as a JSON escape, such as \u001b. Valid JSON on one
 * line stays valid, and keeps its meaning. */
void terminal_put(FILE *stream, const char *text);

/* The columns that terminal_put takes for it. */
int terminal_width(const char *text);

/* The columns of the terminal at `stream`. */
int terminal_columns(FILE *stream);

/* A bar of `columns` columns, `share` of it filled. */
void terminal_put_bar(FILE *stream, double share, int columns);

#endif
