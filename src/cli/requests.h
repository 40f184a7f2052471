/* Commands that answer the one request in FILE, or with --lines, one a line. */
#ifndef SAYSO_CLI_REQUESTS_H
#define SAYSO_CLI_REQUESTS_H

#include "input.h"
#include "session.h"

/* Answers what `source` has just read, and returns its status. With `as_line`, it prints exactly
 * one line of JSON, whatever happens. */
typedef int responder(session *current, const input *source, bool as_line, void *context);

int requests_answer(session *current, const arguments *given, responder *respond, void *context);

#endif
