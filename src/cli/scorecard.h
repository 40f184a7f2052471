/* A trial's figures and mistakes, as the JSON that docs/evaluation.md describes. */
#ifndef SAYSO_CLI_SCORECARD_H
#define SAYSO_CLI_SCORECARD_H

#include "trial.h"

/* It reorders the trial's marks and latencies. */
json_t *scorecard_new(trial *run);

#endif
