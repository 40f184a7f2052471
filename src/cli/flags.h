/* Every flag of every command, and the reading of a command line. */
#ifndef SAYSO_CLI_FLAGS_H
#define SAYSO_CLI_FLAGS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FLAG_NONE, /* an operand; also ends a list of flags */
    FLAG_CHOICE,
    FLAG_SCORE,
    FLAG_BOOLEAN,
    FLAG_INSTRUCTIONS,
    FLAG_DESCRIBE,
    FLAG_TRUE,
    FLAG_FALSE,
    FLAG_ID,
    FLAG_LINES,
    FLAG_MODEL,
    FLAG_AGENT,
    FLAG_CONFIG,
    FLAG_TIMEOUT,
    FLAG_THREADS,
    FLAG_PRECISION,
    FLAG_RUBRIC_VERSION,
    FLAG_REVIEWER,
    FLAG_REVIEW_TIMEOUT,
    FLAG_DRY_RUN,
    FLAG_OPTIONAL_CONFIG,
    FLAG_LIMIT,
    FLAG_SUGGEST,
    FLAG_JSON,
    FLAG_HELP,
    FLAG_COUNT,
} flag;

typedef struct {
    const char *name;
    const char *value; /* its placeholder in the help; NULL for a switch */
    const char *help;
    bool is_list; /* goes on into the next word after a comma, as in `a, b` */
} flag_spec;

extern const flag_spec flag_specs[FLAG_COUNT];

typedef struct {
    flag flag;
    const char *value; /* "" for a switch */
    bool continues;    /* this word is more of the list before it */
} argument;

/* In the order typed. */
typedef struct {
    argument *items;
    size_t count;
} arguments;

/* `words[0]` is the command's name. The caller frees `out->items`, even after a failure. */
int arguments_parse(arguments *out, int word_count, char **words, const flag *accepted);

/* The last value given for a flag, or NULL. */
const char *arguments_value(const arguments *given, flag wanted);

int arguments_no_operand(const arguments *given);

/* The one operand, or NULL if there is none. `name` is what the help calls it. */
int arguments_operand(const char **out, const arguments *given, const char *name);

#endif
