/* Model references: PROVIDER/MODEL. */
#ifndef SAYSO_CONTRACT_REFERENCE_H
#define SAYSO_CONTRACT_REFERENCE_H

#include "base/text.h"

#define PROVIDER_ID_RULE "1 to 128 characters, no slash, and no space at either end"

typedef struct {
    const char *provider, *model;
    const char *whole; /* without the white space that it was written with */
} model_reference;

int reference_parse(model_reference *out, arena *memory, const char *reference);

/* Whether `id` keeps PROVIDER_ID_RULE. */
bool reference_is_provider(text id);

#endif
