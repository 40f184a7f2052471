/* How a model is asked whether a turn needs tools. */
#ifndef SAYSO_FILTER_RUBRICS_H
#define SAYSO_FILTER_RUBRICS_H

#include "filter/turn.h"

typedef struct {
    const char *version, *questions; /* the latter as JSON */
    /* Why the tools stay without the model being asked, or NULL. May itself be NULL. */
    const char *(*doubt)(const user_turn *asked);
    bool reads_request_alone;
    /* Why the tools stay, or NULL. */
    const char *(*judge)(const user_turn *asked, const sayso_outcome *outcome);
} filter_rubric;

/* For models that follow instructions, and for the local ones, which sort text by topic. */
extern const filter_rubric rubric_by_instructions, rubric_by_topic;

#endif
