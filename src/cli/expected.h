/* A right answer, however a person wrote it. */
#ifndef SAYSO_CLI_EXPECTED_H
#define SAYSO_CLI_EXPECTED_H

#include "rubric.h"

/* The one option that `written` can mean. Any message starts with `place`. */
int expected_read(size_t *option, const rubric *asked, const json_t *written, const char *place);

#endif
