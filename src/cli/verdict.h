/* Verdicts on tool calls: getting one, and showing one. */
#ifndef SAYSO_CLI_VERDICT_H
#define SAYSO_CLI_VERDICT_H

#include "session.h"

/* Gives a new object. If a local reviewer lacks its model, it pulls that and asks again. */
int verdict_get(sayso_decision *decision, json_t **out, session *current, sayso_reviewer *reviewer,
                const char *call, size_t length);

/* The member if it is a string, or else "". */
const char *verdict_text(const json_t *verdict, const char *key);

/* One line, such as `ask by effects (high risk): Deletes the branch on the remote.` */
void verdict_view(const json_t *verdict);

#endif
