/* Finds the sentence that asks, in instructions or in evidence. */
#ifndef SAYSO_MODELS_AUTO_ASKING_H
#define SAYSO_MODELS_AUTO_ASKING_H

#include "base/text.h"

/* The instructions' question, or else the sentence that sets the task. */
text asking_sentence(text instructions);

/* Whether the sentence gives the condition for "no", as in "Return false if it is spam". */
bool asking_is_inverted(text sentence);

/* Whether the sentence asks how much of a quality there is, and not how many or which. */
bool asking_wants_degree(text sentence);

/* Whether the rubric asks for the answer to a question that stands in the evidence. */
bool asking_points_to_evidence(text instructions, text yes_description);

/* The last line or sentence of `value` that is a question, as part of it. */
bool asking_in_evidence(text *found, text value);

#endif
