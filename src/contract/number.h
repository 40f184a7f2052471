/* Numbers as JavaScript prints them, in any C locale. */
#ifndef SAYSO_CONTRACT_NUMBER_H
#define SAYSO_CONTRACT_NUMBER_H

#include "base/text.h"

/* Appends the shortest decimal that reads back as the finite `value`. */
void number_append(text_builder *out, double value);

#endif
