/* Questions written as flags: --choice, --score and --boolean, and the flags that refine them. */
#ifndef SAYSO_CLI_QUESTIONS_H
#define SAYSO_CLI_QUESTIONS_H

#include <jansson.h>

#include "flags.h"

/* Adds each question to the object `questions`, under its id. */
int questions_from_flags(json_t *questions, const arguments *given);

#endif
