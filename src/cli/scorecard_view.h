/* One file's scorecards, side by side, for a person. */
#ifndef SAYSO_CLI_SCORECARD_VIEW_H
#define SAYSO_CLI_SCORECARD_VIEW_H

#include <jansson.h>

void scorecard_view(const char *file, size_t cases, const json_t *cards);

#endif
