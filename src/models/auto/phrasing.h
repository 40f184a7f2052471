/* Turns the English of a rubric into statements that evidence can entail. */
#ifndef SAYSO_MODELS_AUTO_PHRASING_H
#define SAYSO_MODELS_AUTO_PHRASING_H

#include "base/text.h"

/* "Is the parcel late?" gives "The parcel is late." */
text phrasing_statement(arena *memory, text asked);
text phrasing_denial(arena *memory, text statement);
text phrasing_as_question(arena *memory, text asked);

/* "Lost parcels" gives "This text is about lost parcels." A whole sentence stays as it is. */
text phrasing_topic(arena *memory, text description);

/* "Very angry" gives "This text is very angry." */
text phrasing_level(arena *memory, text description);

/* "How urgent is it?" gives "It is not urgent at all." and "It is very urgent." */
void phrasing_poles(text *low, text *high, arena *memory, text asked);

#endif
