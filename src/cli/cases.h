/* A file of labelled cases, one JSON object a line, read and checked whole. */
#ifndef SAYSO_CLI_CASES_H
#define SAYSO_CLI_CASES_H

#include <stdbool.h>

#include "rubric.h"
#include "sayso.h"

typedef struct {
    const rubric *rubric;
    size_t option;
} expectation;

typedef struct {
    size_t line;
    json_t *id;    /* NULL if it has none */
    char *request; /* `state` and `questions` alone, as JSON */
    expectation *expected;
    size_t expected_count;
    const char *expected_verdict; /* for a tool call, which is then the request; or NULL */
} labelled_case;

typedef struct {
    const char *name;
    labelled_case *items;
    size_t count, capacity;
    size_t expected_count; /* over all the cases */
    rubric_list rubrics;
    bool holds_calls; /* its cases are tool calls to review, and not decisions */
} case_set;

/* NULL and "-" are standard input. It shows each bad line, and runs no model. Whatever it returns,
 * cases_free must follow. */
int cases_read(case_set *out, const char *path, sayso_runtime *runtime);
void cases_free(case_set *cases);

#endif
