/* The contract's rule for short strings such as a model's name or a rubric's version. */
#ifndef SAYSO_CONTRACT_NAME_H
#define SAYSO_CONTRACT_NAME_H

#include "base/text.h"

/* Whether it is UTF-8 of length 1 to `limit`, counted as JavaScript does, in UTF-16 units. */
bool name_fits(text name, size_t limit);

#endif
