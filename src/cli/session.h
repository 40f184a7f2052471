/* The runtime that a command uses, set up from its flags. */
#ifndef SAYSO_CLI_SESSION_H
#define SAYSO_CLI_SESSION_H

#include <jansson.h>

#include "flags.h"
#include "progress.h"
#include "sayso.h"

/* For one request. */
enum { MOST_PULLS = 4 };

typedef struct {
    sayso_runtime *runtime;
    sayso_cancel *cancel;
    sayso_call_options options;
    char *model; /* after session_select */
    progress_bar bar;
    bool wants_json;
    bool pull_failed; /* so that a long run does not try again for every line */
} session;

bool session_wants_json(const arguments *given);

/* These give 0 for a flag that is absent. */
int session_read_count(int *out, const arguments *given, flag which);
int session_read_timeout(double *out, const char *value);

/* `model` may be NULL. Whatever it returns, session_close must follow. */
int session_open(session *current, const arguments *given, const char *model);
void session_close(session *current);

/* Finds the model that the flags and the configuration select, or shows why there is none. */
int session_select(session *current);

/* Whether to pull `lacking`, which may be NULL, for a request; and the pull itself. */
bool session_may_pull(const session *current, const char *lacking, int earlier_pulls);
int session_pull(session *current, const char *lacking);

/* A library call that gives an outcome. */
typedef int session_query(sayso_outcome **out, session *current, void *context);

/* Runs `query`; if the model needs a pull, pulls it and runs `query` again. A failed pull leaves
 * no outcome, only its status and the thread's latest failure. */
int session_ask(sayso_outcome **out, session *current, session_query *query, void *context);

/* session_ask for sayso_decide. */
int session_decide(sayso_outcome **out, session *current, const char *request, size_t length);

/* The whole of a command that takes only flags, and shows some JSON from the library. */
typedef int session_report(char **out, sayso_runtime *runtime);
int session_show(session *current, const arguments *given, session_report *report,
                 void (*put_readable)(json_t *value));

/* Runs sayso_model_pull or sayso_model_verify. */
typedef int session_job(sayso_runtime *runtime, const sayso_call_options *options);
int session_run(session *current, session_job *job, const char *model);

#endif
