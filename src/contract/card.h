/* What a provider declares about a model. It is guidance, which the runtime does not enforce. */
#ifndef SAYSO_CONTRACT_CARD_H
#define SAYSO_CONTRACT_CARD_H

#include <jansson.h>

/* A new {id, name, capabilities} with what is valid in `declared`. NULL if it has no id. */
json_t *card_new(const json_t *declared);

#endif
