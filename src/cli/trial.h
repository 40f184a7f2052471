/* One model's run over one file of cases. */
#ifndef SAYSO_CLI_TRIAL_H
#define SAYSO_CLI_TRIAL_H

#include "metrics.h"
#include "session.h"

typedef struct {
    const char *model;
    mark *marks; /* one for each expected answer */
    size_t mark_count;
    double *latencies_ms; /* one for each answered case */
    size_t answered_cases;
    json_t *refusals; /* from a reason to {reason, cases, firstLine, guidance} */
} trial;

/* Refusals are recorded, and are no failure. Whatever it returns, trial_free must follow. */
int trial_run(trial *out, session *current, const case_set *cases, const char *model);
void trial_free(trial *run);

/* On a clock that never goes back. */
double trial_now_ms(void);

#endif
