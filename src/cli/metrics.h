/* How good some answers are. docs/evaluation.md defines each figure. */
#ifndef SAYSO_CLI_METRICS_H
#define SAYSO_CLI_METRICS_H

#include <stdbool.h>

#include "cases.h"

/* One answer, beside the right one. */
typedef struct {
    const labelled_case *source;
    const rubric *rubric;
    size_t expected;
    bool refused; /* and then the rest means nothing */
    size_t answer;
    double probability; /* of `answer` */
    double score;       /* with its fraction, for a score */
} mark;

/* A figure is NaN where it does not apply. */
typedef struct {
    size_t answers, correct, refused;
    double accuracy, accuracy_low, accuracy_high, balanced_accuracy, f1;
    double mean_absolute_error, calibration_error;
} figures;

bool mark_is_right(const mark *given);

/* There must be at least one mark. It reorders them. */
figures metrics_figures(mark *marks, size_t count);

/* Interpolated between ranks, or NaN if there are no values. It sorts them. */
double metrics_quantile(double *values, size_t count, double share);

#endif
