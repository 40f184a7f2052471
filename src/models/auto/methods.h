/* The ways of answering a question. Each is a task's first step. */
#ifndef SAYSO_MODELS_AUTO_METHODS_H
#define SAYSO_MODELS_AUTO_METHODS_H

#include "models/auto/inquiry.h"

/* Some descriptions are entailed by anything. This much of their margin for no evidence goes. */
static const double BASELINE_WEIGHT = 0.75;

/* Booleans, and choices between yes, no and perhaps a third that is neither. */
bool yes_no_suits(const task *self);
task_step yes_no_begin;

/* Scores, and choices between bare degrees such as low and high. */
bool scale_suits(const task *self);
task_step scale_begin;

/* Any other choice. */
task_step topics_begin;

/* What the question asks, from its instructions or else its id. */
int method_question(text *out, const inquiry *work, const task *self);

#endif
